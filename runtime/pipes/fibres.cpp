#include "pipes/fibres.hpp"

#include "core/scheduler.hpp"
#include "cpu/execute.hpp"
#include "pipes/ring.hpp"
#include "pipes/switch.hpp"

#include <mutex>
#include <sys/mman.h>

namespace sheath::runtime::pipes {
namespace {

constexpr std::size_t stack_bytes = std::size_t{32} << 20; ///< only the pages that a kernel touches count
constexpr std::size_t guard_bytes = std::size_t{1} << 20;
constexpr std::size_t first_stacks = 16;

/// A thread's part in running fibres.
struct runner {
  fibre *current = nullptr; ///< or else the last one
  void *home = nullptr;     ///< the thread's own stack, while it runs a fibre
  unsigned turns_left = 0;
  bool has_ended = false; ///< `current` has returned
};

/// A function that uses this must not go on after a switch of stacks, nor be inlined into one that does: the compiler
/// takes the address of a thread's variable to be constant.
constinit thread_local runner self;

constinit fibre slots[max_fibres];
constinit std::atomic<std::size_t> slots_used{0};
constinit std::mutex slots_lock; ///< for `launch` and `stack_end`

void map_stack(fibre &slot) {
  if (slot.stack_end != nullptr)
    return;
  void *mapped = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapped == MAP_FAILED || mprotect(mapped, guard_bytes, PROT_NONE) != 0)
    report_fault({status::memory_allocation, "no memory for the stack of a kernel that uses pipes"});
  const std::size_t skew = (&slot - slots) % 13 * 320; // or all stacks would fight for the same cache sets
  slot.stack_end = static_cast<char *>(mapped) + stack_bytes - skew;
}

[[gnu::noinline]] const command &current_work() { return self.current->launch->work; }

[[gnu::noinline]] void leave_for_good() {
  void *unused = nullptr;
  self.has_ended = true;
  self.current->escape = nullptr;
  sheath_switch_stacks(static_cast<void *>(&unused), self.home);
}

void run_fibre() {
  const command &work = current_work();
  const std::size_t bytes = cpu::workspace_bytes(work);
  if (bytes > stack_bytes / 2)
    report_fault({status::memory_allocation, "the groups of a kernel that uses pipes may have 16 MiB of variables"});
  void *workspace = __builtin_alloca_with_align(bytes, 8 * abi::group_memory_alignment);
  cpu::run_groups(work, 0, cpu::count_parts(work), static_cast<char *>(workspace));
  leave_for_good();
}

/// Claims the next fibre that can go on, and gives its stack.
inline void *claim_next(runner &mine) {
  fibre *const end = slots + slots_used.load(std::memory_order_relaxed);
  fibre *next = mine.current != nullptr ? mine.current : end;
  for (std::ptrdiff_t left = end - slots; left > 0; --left) {
    next = next + 1 < end ? next + 1 : slots;
    void *stack = next->parked.load(std::memory_order_relaxed) != nullptr
                      ? next->parked.exchange(nullptr, std::memory_order_acquire)
                      : nullptr;
    if (stack == nullptr)
      continue;
    if (is_ready(*next)) {
      mine.current = next;
      guards::current_escape = next->escape;
      return stack;
    }
    next->parked.store(stack, std::memory_order_release);
  }
  return nullptr;
}

} // namespace

void map_stacks() {
  const std::scoped_lock lock(slots_lock);
  for (fibre &slot : std::span(slots, first_stacks))
    map_stack(slot);
}

std::span<fibre> all_fibres() { return {slots, slots_used.load()}; }

void add_fibre(task &launch) {
  const std::scoped_lock lock(slots_lock);
  fibre &slot = *std::ranges::find(slots, nullptr, &fibre::launch);
  map_stack(slot);
  slot.watched = nullptr;
  slot.wanted = slot.refills = 0;
  slot.launch = &launch;
  slots_used = std::max<std::size_t>(slots_used, &slot - slots + 1);
  slot.parked.store(first_frame(slot.stack_end, run_fibre), std::memory_order_release);
}

void retire(fibre &ended) {
  const std::scoped_lock lock(slots_lock);
  ended.launch = nullptr;
  while (slots_used > 0 && slots[slots_used - 1].launch == nullptr)
    --slots_used;
}

bool is_ready(fibre &waiting) {
  if (waiting.watched == nullptr)
    return true;
  const std::uint64_t ready = ready_bytes(*waiting.watched);
  if (ready < waiting.wanted)
    return false;
  const std::uint64_t before = waiting.watched->limit;
  move_limit(*waiting.watched, ready);
  waiting.refills += waiting.watched->limit != before;
  return true;
}

unsigned run_turns(unsigned most) {
  runner &mine = self;
  void *stack = claim_next(mine);
  if (stack == nullptr)
    return 0;
  mine.turns_left = most;
  sheath_switch_stacks(static_cast<void *>(&mine.home), stack);
  mine.home = nullptr;
  guards::current_escape = nullptr;
  if (std::exchange(mine.has_ended, false)) {
    scheduler::take_back({&mine.current->launch, 1}, status::success);
    retire(*mine.current);
  }
  return std::max(most - mine.turns_left, 1U);
}

[[gnu::noinline]] void suspend(abi::pipe_end &end, std::uint64_t wanted) {
  runner &mine = self;
  if (mine.home == nullptr)
    outside_kernel();
  fibre &leaving = *mine.current;
  leaving.watched = &end;
  leaving.wanted = wanted;
  leaving.escape = guards::current_escape;
  const bool has_turns = --mine.turns_left > 0;
  void *stack = has_turns ? claim_next(mine) : nullptr;
  if (has_turns && stack == nullptr && is_ready(leaving))
    return;
  sheath_switch_stacks(&leaving.parked, stack != nullptr ? stack : mine.home);
}

[[gnu::noinline]] void note_refill() {
  if (self.home == nullptr)
    outside_kernel();
  ++self.current->refills;
}

void outside_kernel() {
  report_fault({status::invalid, "a pipe's accessor was used outside the kernel of its own command group"});
}

} // namespace sheath::runtime::pipes

void __sheath_pipe_refill(sheath::abi::pipe_end *end, unsigned blocks) noexcept {
  using namespace sheath::runtime::pipes;
  const std::uint64_t ready = ready_bytes(*end);
  if (ready == 0)
    return suspend(*end, blocks != 0 ? end->element_bytes : 0);
  move_limit(*end, ready);
  note_refill();
}
