// Hierarchical kernels. <sheath/abi/hierarchy.hpp> explains their forms and their marks.
#pragma once

#include <sheath/abi/hierarchy.hpp>

#include <llvm/IR/Function.h>

namespace sheath::ir {

/// Makes the plain built-ins of a hierarchical kernel describe a group of one, and drops its own barriers.
void lower_group_builtins(llvm::Function &kernel);

/// Leaves a hierarchical kernel with one form and no marks, and any other as it is. A kernel that cannot be `spread`
/// becomes `serial`, which is right for a launch of any size.
void choose_group_form(llvm::Function &kernel, abi::group_form wanted);

} // namespace sheath::ir
