// A GPU computes in 32 bits. Where an access is one element of a captured pointer, and its index is that narrow, the
// check compares the index, in a third of the instructions and registers that a position takes.
#include "codegen/guards/checks.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Operator.h>

namespace sheath::codegen::guards {
namespace {

struct element {
  unsigned pointer; ///< its number among the guarded ones
  llvm::CastInst *index;
};

std::optional<element> element_of(const ir::access &made, const kernel_guards &guarded,
                                  const llvm::DataLayout &layout) {
  constexpr unsigned bits = 64;
  llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
  llvm::APInt offset(bits, 0);
  llvm::Value *base = made.address->get()->stripPointerCasts();
  while (auto *step = llvm::dyn_cast<llvm::GEPOperator>(base)) {
    if (layout.getIndexTypeSizeInBits(step->getType()) != bits || !step->collectOffset(layout, bits, indices, offset))
      return std::nullopt;
    base = step->getPointerOperand()->stripPointerCasts();
  }
  const auto *parameter = llvm::dyn_cast<llvm::Argument>(base);
  const auto pointer = llvm::find_if(guarded.pointers, [&](const abi::guarded_pointer &each) {
    return parameter != nullptr && each.argument == parameter->getArgNo();
  });
  const auto *bytes = llvm::dyn_cast<llvm::ConstantInt>(made.bytes);
  if (pointer == guarded.pointers.end() || indices.size() != 1 || bytes == nullptr)
    return std::nullopt;
  const unsigned number = pointer - guarded.pointers.begin();
  const std::uint64_t size = guarded.regions[number].element_size;
  const auto &[index, scale] = indices.front();
  // Part of an element may be inside an allocation that ends in the middle of it.
  if (scale != size || !offset.isZero() || bytes->getValue() != size ||
      !llvm::isa<llvm::SExtInst, llvm::ZExtInst>(index) || !index->getType()->isIntegerTy(bits) ||
      llvm::cast<llvm::CastInst>(index)->getSrcTy()->getScalarSizeInBits() > 32)
    return std::nullopt;
  return element{number, llvm::cast<llvm::CastInst>(index)};
}

} // namespace

void check_by_index(const check_mark &mark, const kernel_guards &guarded) {
  const llvm::SmallVector<ir::access, 2> made = ir::accesses_of(*mark.call->getNextNode());
  const std::optional<element> found =
      made.size() == 1 ? element_of(made.front(), guarded, mark.call->getDataLayout()) : std::nullopt;
  if (!found)
    return;
  llvm::IRBuilder<> builder(mark.call);
  const bounds_parameters limits = bounds_of(*mark.call->getFunction(), found->pointer, guarded.pointers.size());
  llvm::Value *index = builder.CreateCast(found->index->getOpcode(), found->index->getOperand(0), builder.getInt32Ty());
  llvm::Value *count = limits.elements_after;
  if (llvm::isa<llvm::SExtInst>(found->index)) {
    index = builder.CreateAdd(index, limits.elements_before);
    count = builder.CreateAdd(builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, count, builder.getInt32(1U << 31)),
                              limits.elements_before);
  }
  mark.replace(builder.CreateICmpULT(index, count), builder.CreateOr(mark.tag(), builder.getInt32(abi::tag_of_index)),
               found->index);
}

} // namespace sheath::codegen::guards
