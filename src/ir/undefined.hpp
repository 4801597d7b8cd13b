// Operations on integers that some operands make undefined.
#pragma once

#include <llvm/IR/Module.h>

namespace sheath::ir {

/// Whether this is an operation on integers that some operands make undefined.
bool may_be_undefined(const llvm::Instruction &operation);

/// Inlining folds `x / 0` and `INT_MAX + 1` away. This puts a call beside each such operation that remembers it.
void remember_operations(llvm::Function &function);

/// Removes those calls. Where an operation has gone and may have been undefined, a copy that nothing uses takes its place.
void restore_operations(llvm::Module &module);

} // namespace sheath::ir
