// Conversions of reals to integers as NVIDIA's GPUs make them, which CUDA programs count on: a value out of range gives
// the nearest integer in range, and a NaN gives 0.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace sheath::ir {

llvm::Value *saturated(llvm::IRBuilderBase &builder, llvm::Value *real, llvm::Type *integer, bool is_signed);

/// For a back end whose own conversions differ. One to a byte goes by way of 16 bits, as in our PTX.
void saturate_conversions(llvm::Function &function);

} // namespace sheath::ir
