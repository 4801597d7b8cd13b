// A helper's postconditions stand at its start, and `\old` wherever it is written. Their loads get their time from the
// verifier, which promotion to SSA form would undo. So a caller's variable that the helper changes stays in memory.
#pragma once

#include "frontend/contract/specification.hpp"

namespace sheath::frontend::contract {

/// Keeps in memory all that a helper's pointers lead to, if it has such loads. Nothing may have been inlined yet.
void pin_variables(llvm::Function &helper, const specification &contracts);

/// Once calls are inlined, promotes those variables that need not stay.
void unpin_variables(llvm::Function &function, const specification &contracts);

} // namespace sheath::frontend::contract
