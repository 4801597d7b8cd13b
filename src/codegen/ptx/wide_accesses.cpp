// A GPU moves 16 aligned bytes as cheaply as four.
#include "codegen/ptx/passes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::ptx {
namespace {

constexpr llvm::Align widest = llvm::Align::Constant<16>();
constexpr std::uint64_t longest_copy = 128;

bool can_widen(const llvm::MemTransferInst &copy) {
  const auto *bytes = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
  return bytes != nullptr && bytes->getValue().ule(longest_copy) && llvm::isAligned(widest, bytes->getZExtValue()) &&
         !copy.isVolatile() && std::min(copy.getSourceAlign().valueOrOne(), copy.getDestAlign().valueOrOne()) >= widest;
}

void widen(llvm::MemTransferInst &copy) {
  llvm::IRBuilder<> builder(&copy);
  llvm::Type *type = llvm::FixedVectorType::get(builder.getInt32Ty(), widest.value() / 4);
  const std::uint64_t count = llvm::cast<llvm::ConstantInt>(copy.getLength())->getZExtValue() / widest.value();
  const auto parts = llvm::map_to_vector(llvm::seq(count), [&](std::uint64_t index) {
    return builder.CreateAlignedLoad(type, builder.CreateConstGEP1_64(type, copy.getRawSource(), index), widest);
  });
  for (const auto [index, part] : llvm::enumerate(parts))
    builder.CreateAlignedStore(part, builder.CreateConstGEP1_64(type, copy.getRawDest(), index), widest);
  copy.eraseFromParent();
}

} // namespace

void align_arrays(llvm::Function &entry) {
  for (llvm::Instruction &instruction : entry.getEntryBlock())
    if (auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        variable != nullptr && variable->getAllocatedType()->isArrayTy())
      variable->setAlignment(std::max(variable->getAlign(), widest));
}

void widen_copies(llvm::Function &entry) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(entry)))
    if (auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction); copy != nullptr && can_widen(*copy))
      widen(*copy);
}

} // namespace sheath::codegen::ptx
