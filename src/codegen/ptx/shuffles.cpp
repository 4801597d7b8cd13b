// The kernel IR has one shuffle, which names its source lane. PTX also has three that find the lane themselves.
#include "codegen/ptx/passes.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/Local.h>

namespace sheath::codegen::ptx {
namespace {

namespace id = llvm::Intrinsic;

constexpr unsigned lanes = abi::sub_group_size;
using lane_map = std::array<unsigned, lanes>;

/// Null unless the value follows from the lane alone, in a few steps.
llvm::Constant *value_in_lane(llvm::Value *value, unsigned lane, unsigned steps = 6) {
  auto *step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr)
    return llvm::dyn_cast<llvm::ConstantInt>(value);
  if (const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(step);
      call != nullptr && call->getIntrinsicID() == id::nvvm_read_ptx_sreg_laneid)
    return llvm::ConstantInt::get(step->getType(), lane);
  if (steps == 0 || !llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::SelectInst>(step))
    return nullptr;
  llvm::SmallVector<llvm::Constant *, 3> operands;
  for (llvm::Value *operand : step->operand_values())
    if (operands.emplace_back(value_in_lane(operand, lane, steps - 1)) == nullptr)
      return nullptr;
  return llvm::ConstantFoldInstOperands(step, operands, step->getDataLayout());
}

std::optional<lane_map> sources_of(llvm::Value *source) {
  lane_map found{};
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const auto *number = llvm::dyn_cast_if_present<llvm::ConstantInt>(value_in_lane(source, lane));
    if (number == nullptr)
      return std::nullopt;
    found[lane] = number->getZExtValue() % lanes;
  }
  return found;
}

/// A shuffle within sections of `width` lanes. A lane whose source lies outside keeps its own value.
struct pattern {
  id::ID mode;
  unsigned distance, width;

  unsigned source(unsigned lane) const {
    if (mode == id::nvvm_shfl_sync_bfly_i32)
      return lane ^ distance;
    const unsigned other = mode == id::nvvm_shfl_sync_up_i32 ? lane - distance : lane + distance;
    return other / width == lane / width ? other : lane;
  }
  unsigned control() const { return (lanes - width) << 8 | (mode == id::nvvm_shfl_sync_up_i32 ? 0 : lanes - 1); }
};

std::optional<pattern> pattern_of(const lane_map &sources) {
  for (unsigned width = lanes; width > 1; width /= 2)
    for (const pattern &each : {pattern{id::nvvm_shfl_sync_bfly_i32, sources.front(), lanes},
                                pattern{id::nvvm_shfl_sync_down_i32, sources.front(), width},
                                pattern{id::nvvm_shfl_sync_up_i32, lanes - 1 - sources.back(), width}})
      if (llvm::all_of(llvm::seq(lanes), [&](unsigned lane) { return each.source(lane) == sources[lane]; }))
        return each;
  return std::nullopt;
}

} // namespace

void choose_shuffle_modes(llvm::Function &entry) {
  for (llvm::Instruction &instruction : llvm::instructions(entry)) {
    auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call == nullptr || call->getIntrinsicID() != id::nvvm_shfl_sync_idx_i32)
      continue;
    llvm::Value *source = call->getArgOperand(2);
    const std::optional<lane_map> sources = sources_of(source);
    if (const std::optional<pattern> found = sources ? pattern_of(*sources) : std::nullopt) {
      call->setCalledFunction(id::getOrInsertDeclaration(entry.getParent(), found->mode));
      call->setArgOperand(2, llvm::ConstantInt::get(source->getType(), found->distance));
      call->setArgOperand(3, llvm::ConstantInt::get(source->getType(), found->control()));
      llvm::RecursivelyDeleteTriviallyDeadInstructions(source);
    }
  }
}

} // namespace sheath::codegen::ptx
