#pragma once

#include "ir/kernel.hpp"

namespace sheath::ir {

/// The most instructions that a function may have once its calls are inlined.
inline constexpr unsigned max_instructions = 2'000'000;

/// Brings Clang's output into the form that kernel.hpp describes, and drops the functions that no kernel needs.
/// A call stays only if it is recursive, indirect, or of a function with no body. Fails past `max_instructions`.
llvm::Error normalise(program &kernels);

/// Brings a function back into that form, after some of its values have become constants.
void fold_and_promote(llvm::Function &function);

} // namespace sheath::ir
