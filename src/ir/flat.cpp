#include "ir/flat.hpp"

#include "ir/builtins.hpp"

#include <sheath/abi/conventions.hpp>

#include <llvm/IR/InstIterator.h>

namespace sheath::ir {
namespace {

bool asks(const llvm::Value *value, builtin which, unsigned axis) {
  while (const auto *cast = llvm::dyn_cast<llvm::CastInst>(value))
    value = cast->getOperand(0);
  return builtin_of(*value) == which && axis_of(*llvm::cast<llvm::CallBase>(value)) == axis;
}

/// Whether an instruction is the start of a global id along y or z, which a kernel for flat launches has no use for.
bool scales_group_id(const llvm::Instruction &instruction) {
  if (instruction.getOpcode() != llvm::Instruction::Mul)
    return false;
  for (const unsigned axis : {1, 2})
    for (const unsigned side : {0, 1})
      if (asks(instruction.getOperand(side), builtin::group_id, axis) &&
          asks(instruction.getOperand(1 - side), builtin::local_size, axis))
        return true;
  return false;
}

} // namespace

bool assume_flat_launch(llvm::Function &kernel) {
  llvm::SmallVector<std::pair<llvm::CallInst *, builtin>> geometry;
  for (llvm::Instruction &instruction : llvm::instructions(kernel))
    if (const std::optional<builtin> which = builtin_of(instruction); which && *which <= builtin::group_count)
      geometry.emplace_back(llvm::cast<llvm::CallInst>(&instruction), *which);
  const auto reads = [&](builtin which, unsigned axis) {
    return llvm::any_of(geometry,
                        [&](const auto &each) { return asks(each.first, which, axis) && !each.first->use_empty(); });
  };
  if (!reads(builtin::group_count, 0) || !reads(builtin::group_count, 1) || !reads(builtin::group_id, 2) ||
      llvm::any_of(llvm::instructions(kernel), scales_group_id))
    return false;

  for (const auto &[call, which] : geometry) {
    const unsigned least = which == builtin::local_size || which == builtin::group_count ? 1 : 0;
    if (axis_of(*call) != 0) {
      call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), least));
      call->eraseFromParent();
    } else if (which == builtin::group_id || which == builtin::group_count) {
      call->addRangeRetAttr({llvm::APInt(32, least), llvm::APInt(32, least + abi::max_flat_groups)});
    }
  }
  return true;
}

} // namespace sheath::ir
