#pragma once

#include <llvm/IR/Function.h>

namespace sheath::codegen::cpu {

/// Gives each variable of the source that is in SSA form a place on the stack again, where a debugger always finds it.
void keep_variables_in_memory(llvm::Function &item);

} // namespace sheath::codegen::cpu
