// Integers of widths that SPIR-V lacks, as words of 64 bits with the lowest first. Bits beyond the width are zero.
#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::spirv {

using value_parts = llvm::SmallVector<llvm::Value *, 2>;
using folding_builder = llvm::IRBuilder<llvm::InstSimplifyFolder>;

inline bool has_limbs(const llvm::Type *type) {
  return type->isIntegerTy() && !llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
}

/// The parts of the result of an arithmetic instruction, a comparison or a conversion that involves such an integer.
/// An operand of any other type is its own only part. Empty for a division or a real beyond 64 bits.
value_parts compute_on_limbs(folding_builder &builder, const llvm::Instruction &old,
                             llvm::ArrayRef<value_parts> operands);

} // namespace sheath::codegen::spirv
