#pragma once

#include "spaces/explain.hpp"
#include "spaces/explain/instances.hpp"

namespace sheath::spaces {

/// Fills in the signatures and the variants of a function that is no kernel.
void explain_function(llvm::ArrayRef<instance> instances, ir::language language, explained_function &into);
void explain_kernel(const ir::kernel &kernel, const instance &only, ir::language language, explained_function &into);

} // namespace sheath::spaces
