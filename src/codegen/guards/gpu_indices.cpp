// A GPU computes in 32 bits. Where an access is one element of a captured pointer, and its index is that narrow, the
// check compares the index, in a third of the instructions and registers that a position takes.
#include "codegen/guards/gpu_checks.hpp"

#include <llvm/IR/Operator.h>

namespace sheath::codegen::guards {
namespace {

struct element {
  unsigned pointer; ///< its number among the guarded ones
  llvm::CastInst *index;
};

std::optional<element> element_of(const check_mark &mark, const kernel_guards &guarded) {
  constexpr unsigned bits = 64;
  const llvm::SmallVector<ir::access, 2> accesses = ir::accesses_of(*mark.call->getNextNode());
  if (accesses.size() != 1)
    return std::nullopt;
  const ir::access &made = accesses.front();
  const llvm::DataLayout &layout = mark.call->getDataLayout();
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

std::optional<unsigned> indexed_pointer(const check_mark &mark, const kernel_guards &guarded) {
  const std::optional<element> found = element_of(mark, guarded);
  return found ? std::optional(found->pointer) : std::nullopt;
}

std::optional<comparison> compare_index(const check_mark &mark, const ir::kernel &variant,
                                        const kernel_guards &guarded) {
  const std::optional<element> found = element_of(mark, guarded);
  if (!found)
    return std::nullopt;
  const abi::guarded_pointer &pointer = guarded.pointers[found->pointer];
  const bool is_local = variant.parameters[pointer.argument].kind == abi::argument_kind::local;
  const bool is_fast = variant.function->hasFnAttribute(fast_attribute);
  if (!is_local && (pointer.is_indexed == 0 || (!is_fast && !variant.function->hasFnAttribute(tolerant_attribute))))
    return std::nullopt;

  llvm::IRBuilder<> builder(mark.call);
  const bounds_parameters limits = bounds_of(*variant.function, found->pointer, guarded.pointers.size());
  llvm::Value *index = builder.CreateCast(found->index->getOpcode(), found->index->getOperand(0), builder.getInt32Ty());
  if (llvm::isa<llvm::ZExtInst>(found->index))
    return comparison{index, limits.elements_after, abi::tag_of_index};
  const std::uint32_t tag_bits = abi::tag_of_index | abi::tag_of_sign;
  if (is_fast && guarded.on_gpu && (guarded.on_gpu->premises & abi::leading) != 0 && pointer.is_indexed != 0)
    return comparison{index, limits.elements_after, tag_bits};
  return comparison{builder.CreateAdd(index, limits.elements_before),
                    builder.CreateAdd(limits.elements_after, limits.elements_before), tag_bits};
}

} // namespace sheath::codegen::guards
