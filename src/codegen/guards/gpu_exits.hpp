// The places at which a work-item on a GPU ends if it has failed a check.
#pragma once

#include "codegen/guards/guards.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheath::codegen::guards {

/// What a work-item remembers of its first failed check.
struct failure_state {
  llvm::Value *is_sound; ///< whether there has been none
  llvm::Value *tag;
  llvm::Value *position;
};

/// Adds a call that `finish_gpu_checks` turns into a branch. A real one would keep its loop from being unrolled; of
/// the calls that `ends_round`, only the last in each loop is kept.
void mark_exit(llvm::IRBuilder<> &builder, const failure_state &state, const kernel_guards &guarded, bool ends_round);

} // namespace sheath::codegen::guards
