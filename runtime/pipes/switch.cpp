#include "pipes/switch.hpp"

#include <algorithm>
#include <cstdint>

#if defined(__x86_64__)
// It ends with a jump, because the processor would predict a return to the fibre that has just left.
#define SHEATH_SWITCH                                                                                                  \
  "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"                                                 \
  "mov %rsp, %rax; mov %rsi, %rsp; mov %rax, (%rdi)\n"                                                                 \
  "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"                                                       \
  "pop %rcx; jmp *%rcx\n"
constexpr std::size_t saved_registers = 6;
#else
// It ends with a return, because branch protection forbids a jump to the middle of a function.
#define SHEATH_SWITCH                                                                                                  \
  "stp x19, x20, [sp, -176]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]; stp x25, x26, [sp, 48]\n"                \
  "stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]; stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"                    \
  "stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]; str x30, [sp, 160]\n"                                             \
  "mov x9, sp; mov sp, x1; stlr x9, [x0]\n"                                                                            \
  "ldr x9, [sp, 160]; ldp d14, d15, [sp, 144]; ldp d12, d13, [sp, 128]\n"                                              \
  "ldp d10, d11, [sp, 112]; ldp d8, d9, [sp, 96]; ldp x29, x30, [sp, 80]; ldp x27, x28, [sp, 64]\n"                    \
  "ldp x25, x26, [sp, 48]; ldp x23, x24, [sp, 32]; ldp x21, x22, [sp, 16]; ldp x19, x20, [sp], 176\n"                  \
  "ret x9\n"
constexpr std::size_t saved_registers = 20;
#endif

asm(R"(
  .pushsection .text.sheath_switch_stacks, "ax", @progbits
  .globl sheath_switch_stacks
  .hidden sheath_switch_stacks
  .type sheath_switch_stacks, @function
  .p2align 6
sheath_switch_stacks:
)" SHEATH_SWITCH R"(
  .size sheath_switch_stacks, . - sheath_switch_stacks
  .popsection
)");

namespace sheath::runtime::pipes {

void *first_frame(char *end, void (*body)()) {
  // As if `body` had been called from address 0, where a debugger's backtrace ends.
  auto *stack = reinterpret_cast<std::uintptr_t *>(end) - (saved_registers + 2);
  std::fill_n(stack, saved_registers + 2, 0);
  stack[saved_registers] = reinterpret_cast<std::uintptr_t>(body);
  return stack;
}

} // namespace sheath::runtime::pipes
