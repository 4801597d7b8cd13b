#include "codegen/spirv/passes.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

namespace sheath::codegen::spirv {
namespace {

constexpr std::uint64_t most_unrolled_units = 16;

/// For a constant length, in the widest units that it and the alignments allow.
void expand_in_units(llvm::MemIntrinsic &transfer, std::uint64_t bytes) {
  auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&transfer);
  llvm::Align unit = std::min(transfer.getDestAlign().valueOrOne(), llvm::commonAlignment(llvm::Align(8), bytes));
  if (copy != nullptr)
    unit = std::min(unit, copy->getSourceAlign().valueOrOne());
  llvm::IRBuilder<> builder(&transfer);
  llvm::Type *type = builder.getIntNTy(8 * unit.value());
  const auto move = [&](llvm::Value *index) {
    llvm::Value *value =
        copy != nullptr
            ? builder.CreateLoad(type, builder.CreateGEP(type, copy->getRawSource(), index), transfer.isVolatile())
            : builder.CreateMul(builder.CreateZExt(llvm::cast<llvm::MemSetInst>(transfer).getValue(), type),
                                builder.getInt(llvm::APInt::getSplat(8 * unit.value(), llvm::APInt(8, 1))));
    builder.CreateStore(value, builder.CreateGEP(type, transfer.getRawDest(), index), transfer.isVolatile());
  };
  if (const std::uint64_t units = bytes / unit.value(); units > most_unrolled_units) {
    const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(builder.getInt64(units), transfer.getIterator());
    builder.SetInsertPoint(body);
    move(index);
  } else {
    for (std::uint64_t index = 0; index < units; ++index)
      move(builder.getInt64(index));
  }
}

} // namespace

void expand_transfers(llvm::Function &entry) {
  const llvm::TargetTransformInfo any_target(entry.getDataLayout());
  for (llvm::Instruction *each : instructions_of(entry)) {
    auto *transfer = llvm::dyn_cast<llvm::MemIntrinsic>(each);
    if (transfer == nullptr)
      continue;
    auto *move = llvm::dyn_cast<llvm::MemMoveInst>(each);
    if (move != nullptr && move->getSourceAddressSpace() != move->getDestAddressSpace()) { // these cannot overlap
      transfer = llvm::cast<llvm::MemIntrinsic>(llvm::IRBuilder<>(move).CreateMemCpy(
          move->getRawDest(), move->getDestAlign(), move->getRawSource(), move->getSourceAlign(), move->getLength()));
      std::exchange(move, nullptr)->eraseFromParent();
    }
    if (move != nullptr)
      llvm::expandMemMoveAsLoop(move, any_target);
    else if (const auto *length = llvm::dyn_cast<llvm::ConstantInt>(transfer->getLength()))
      expand_in_units(*transfer, length->getZExtValue());
    else if (auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(transfer))
      llvm::expandMemCpyAsLoop(copy, any_target);
    else
      llvm::expandMemSetAsLoop(llvm::cast<llvm::MemSetInst>(transfer));
    transfer->eraseFromParent();
  }
}

} // namespace sheath::codegen::spirv
