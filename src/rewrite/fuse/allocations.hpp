// Removes the buffers that private variables have made needless.
#pragma once

#include "rewrite/fuse/intermediates.hpp"

namespace sheath::rewrite::fuse {

/// Where nothing is left of an intermediate's variable but its declaration, allocation and release, deletes those.
void remove_allocations(knowledge &known, llvm::ArrayRef<intermediate> intermediates, changes &made);

} // namespace sheath::rewrite::fuse
