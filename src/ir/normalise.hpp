#pragma once

#include "ir/kernel.hpp"

namespace sheath::ir {

/// The most instructions that a function may have once its calls are inlined.
inline constexpr unsigned max_instructions = 2'000'000;

/// Brings Clang's output into the form that kernel.hpp describes, and drops the functions that no kernel needs.
/// A call stays only if it is recursive, indirect, or of a function that has no body or is kept apart. Fails past
/// `max_instructions`.
llvm::Error normalise(program &kernels);

/// Makes `normalise` treat a function as a whole of its own, with a name for people. It stays only if it `is_exported`
/// or called.
void keep_apart(llvm::Function &function, llvm::StringRef name, bool is_exported);
/// Empty for a function that is not kept apart.
llvm::StringRef kept_name(const llvm::Function &function);
/// Undoes `keep_apart` for every function.
void forget_kept(llvm::Module &module);

/// Brings a function back into that form, after some of its values have become constants.
void fold_and_promote(llvm::Function &function);

} // namespace sheath::ir
