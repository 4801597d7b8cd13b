#pragma once

#include <llvm/IR/Function.h>

namespace sheath::codegen::cpu {

/// Turns the pipe built-ins into accesses of the ring, which call the runtime only when that is full or empty.
void lower_pipes(llvm::Function &kernel);

/// Whether the work-items of a function that `lower_pipes` has seen must run one after another.
bool had_pipes(const llvm::Function &function);

} // namespace sheath::codegen::cpu
