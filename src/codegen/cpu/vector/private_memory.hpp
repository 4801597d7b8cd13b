#pragma once

#include <llvm/IR/Function.h>

namespace sheath::codegen::cpu {

/// Replaces each private variable with one for a whole gang, in which every lane addresses its own part. Where it can,
/// it puts the lanes' copies of an element side by side, so that a uniform index gives one vector access.
/// A variable that is the same for all work-items stays as it is.
void share_private_memory(llvm::Function &item, unsigned width);

} // namespace sheath::codegen::cpu
