#include "codegen/ptx/passes.hpp"

#include "ir/builtins.hpp"

#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::ptx {

bool assume_flat_launch(llvm::Function &kernel) {
  llvm::SmallVector<std::pair<llvm::CallInst *, ir::builtin>> geometry;
  for (llvm::Instruction &instruction : llvm::instructions(kernel))
    if (const std::optional<ir::builtin> which = ir::builtin_of(instruction);
        which && *which <= ir::builtin::group_count)
      geometry.emplace_back(llvm::cast<llvm::CallInst>(&instruction), *which);
  const auto reads = [&](ir::builtin which, unsigned axis) {
    return llvm::any_of(geometry, [&](const auto &each) {
      return each.second == which && ir::axis_of(*each.first) == axis && !each.first->use_empty();
    });
  };
  if (!reads(ir::builtin::group_count, 0) || !reads(ir::builtin::group_count, 1) || !reads(ir::builtin::group_id, 2))
    return false;

  for (const auto &[call, which] : geometry) {
    const unsigned least = which == ir::builtin::local_size || which == ir::builtin::group_count ? 1 : 0;
    if (ir::axis_of(*call) != 0) {
      call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), least));
      call->eraseFromParent();
    } else if (which == ir::builtin::group_id || which == ir::builtin::group_count) {
      call->addRangeRetAttr({llvm::APInt(32, least), llvm::APInt(32, least + abi::max_flat_groups)});
    }
  }
  return true;
}

} // namespace sheath::codegen::ptx
