// A branch to a call that never returns, such as a failed check, as one instruction in straight-line code.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::cpu {

/// Replaces such branches with traps, so that a loop's only exits are its own. Returns whether there were any.
bool gather_traps(llvm::Function &item);

/// The condition under which `instruction` makes its call, if it is a trap. Null otherwise.
llvm::Value *trap_condition(const llvm::Instruction &instruction);

/// Ends the builder's block with the trap's call, whose arguments go through `translate`.
void build_failure(llvm::IRBuilderBase &builder, const llvm::CallInst &trap,
                   llvm::function_ref<llvm::Value *(llvm::Value *)> translate);

/// Turns the traps of a function that is not vectorised back into branches.
void lower_traps(llvm::Function &item);

} // namespace sheath::codegen::cpu
