#include "ir/pointer_use.hpp"

#include "ir/accesses.hpp"
#include "ir/builtins.hpp"
#include "ir/pipes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::ir {
namespace {

llvm::SmallVector<const llvm::Value *> objects_of(const llvm::Value *pointer) {
  llvm::SmallVector<const llvm::Value *> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects;
}

bool is_buffer(const llvm::Value *object) {
  const auto *parameter = llvm::dyn_cast<llvm::Argument>(object);
  return parameter != nullptr && !parameter->hasByValAttr() &&
         parameter->getType()->getPointerAddressSpace() != space::local;
}

/// False if the pointer may lead anywhere else than to a parameter or a variable.
bool note(const llvm::Value *pointer, abi::access how, pointer_uses &uses) {
  for (const llvm::Value *object : objects_of(pointer)) {
    if (!llvm::isa<llvm::Argument, llvm::AllocaInst, llvm::GlobalVariable, llvm::ConstantData>(object))
      return false;
    if (is_buffer(object)) {
      abi::access &so_far = uses.of_parameter[llvm::cast<llvm::Argument>(object)->getArgNo()];
      so_far = std::max(so_far, how);
    }
  }
  return true;
}

bool is_relaxed(const llvm::Instruction &atomic) {
  if (const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic))
    return update->getOrdering() == llvm::AtomicOrdering::Monotonic;
  if (const auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic))
    return exchange->getMergedOrdering() == llvm::AtomicOrdering::Monotonic;
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&atomic);
  return load != nullptr && load->getOrdering() == llvm::AtomicOrdering::Monotonic;
}

bool note_instruction(const llvm::Instruction &instruction, pointer_uses &uses) {
  if (instruction.isVolatile() || !pipe_operation(instruction).empty() ||
      (instruction.isAtomic() && !is_relaxed(instruction)))
    return false;
  const std::optional<builtin> called = builtin_of(instruction);
  uses.has_barriers |= instruction.isAtomic() || called == builtin::barrier || called == builtin::sub_group_barrier;
  // What a kernel can call, such as `sincos` or `printf`, touches no buffer but those that it is given.
  return llvm::all_of(accesses_of(instruction), [&](const access &each) {
    return note(each.address->get(), each.writes || instruction.isAtomic() ? abi::access::write : abi::access::read,
                uses);
  });
}

} // namespace

std::optional<pointer_uses> trace_pointer_uses(llvm::Function &kernel) {
  pointer_uses uses{.of_parameter = std::vector(kernel.arg_size(), abi::access::none)};
  for (const llvm::Instruction &instruction : llvm::instructions(kernel))
    if (!note_instruction(instruction, uses))
      return std::nullopt;

  const auto is_never_written = [&](const llvm::Value *object) {
    return is_buffer(object) && uses.of_parameter[llvm::cast<llvm::Argument>(object)->getArgNo()] == abi::access::read;
  };
  for (llvm::Instruction &instruction : llvm::instructions(kernel))
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      if (llvm::all_of(objects_of(load->getPointerOperand()), is_never_written))
        uses.unchanging_loads.push_back(load);
  return uses;
}

} // namespace sheath::ir
