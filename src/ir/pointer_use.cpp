#include "ir/pointer_use.hpp"

#include "ir/builtins.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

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

bool note_call(const llvm::CallBase &call, pointer_uses &uses) {
  if (const std::optional<builtin> which = builtin_of(call)) {
    uses.has_barriers |= *which == builtin::barrier || *which == builtin::sub_group_barrier;
    return true;
  }
  if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&call))
    return note(copy->getRawSource(), abi::access::read, uses) && note(copy->getRawDest(), abi::access::write, uses);
  // What else a kernel can call, such as `sincos` or `printf`, touches no buffer but those that it is given.
  return llvm::all_of(call.args(), [&](const llvm::Value *argument) {
    return !argument->getType()->isPointerTy() || note(argument, abi::access::write, uses);
  });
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
  if (instruction.isVolatile() || (instruction.isAtomic() && !is_relaxed(instruction)))
    return false;
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    return note_call(*call, uses);
  if (instruction.isAtomic()) {
    uses.has_barriers = true;
    return note(instruction.getOperand(0), abi::access::write, uses);
  }
  const llvm::Value *pointer = llvm::getLoadStorePointerOperand(&instruction);
  return pointer == nullptr ||
         note(pointer, instruction.mayWriteToMemory() ? abi::access::write : abi::access::read, uses);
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
