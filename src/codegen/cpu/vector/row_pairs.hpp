// A sub-group that is two rows of 16, as in a group of 16 by 16. Within each row, addresses are still strided.
#pragma once

#include <llvm/IR/Function.h>

namespace sheath::codegen::cpu {

/// Gives each row its own copy of the accesses and traps that depend on the ids. Returns false if no address outside
/// local memory depends on the row, as in a kernel of one dimension. The function is then of no further use.
bool pair_rows(llvm::Function &item);

} // namespace sheath::codegen::cpu
