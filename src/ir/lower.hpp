#pragma once

#include <llvm/IR/Function.h>

namespace sheath::ir {

/// Replaces the built-ins that only front ends use by what they stand for, gives each geometry built-in a constant
/// axis, and makes each contraction that Clang allowed an `fma`. Inline first: it needs their arguments as constants.
void lower_source_builtins(llvm::Function &function);

/// Whether this is a call of `__sheath_active_lanes`, which stays for the back ends.
bool asks_for_active_lanes(const llvm::Instruction &instruction);

} // namespace sheath::ir
