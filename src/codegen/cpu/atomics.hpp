// Atomics and fences, given that one thread runs a whole group.
#pragma once

#include <llvm/IR/Function.h>

namespace sheath::codegen::cpu {

/// Gives the scope of a single thread to what only the group can observe, and that of the system to the rest.
void resolve_scopes(llvm::Function &item);

/// Whether `resolve_scopes` has found that no other thread observes this atomic instruction.
bool is_unobserved(const llvm::Instruction &instruction);

/// Makes such instructions plain. After this, work-items must no longer be interleaved.
void lower_unobserved_atomics(llvm::Function &item);

} // namespace sheath::codegen::cpu
