#pragma once

#include <llvm/IR/Function.h>

namespace sheath::codegen::cpu {

/// In an inner loop that writes nothing, a load or a trap under a condition that is the same in every round moves to
/// before the loop, under that condition. LLVM would need a copy of the loop for each combination of conditions.
/// Returns whether anything has moved.
bool hoist_guarded_invariants(llvm::Function &item);

} // namespace sheath::codegen::cpu
