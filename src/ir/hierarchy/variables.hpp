// Where the variables of a group's scope live once it is spread.
#pragma once

#include "ir/hierarchy/scopes.hpp"

#include <llvm/IR/GlobalVariable.h>

namespace sheath::ir {

/// The local memory that `place_variables` would take.
std::uint64_t shared_bytes(llvm::Function &kernel, const item_scopes &scopes);

/// A `private_memory` becomes one element for each work-item, and the group's other variables local memory.
/// `scopes` is out of date afterwards.
void place_variables(llvm::Function &kernel, const item_scopes &scopes);

/// A new variable in local memory, as a generic pointer.
llvm::Constant *make_shared(llvm::Module &module, llvm::Type *type, llvm::Align alignment, llvm::StringRef name);

} // namespace sheath::ir
