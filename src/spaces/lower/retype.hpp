#pragma once

#include "spaces/lower/constants.hpp"

namespace sheath::spaces {

/// The rows of a function's pointers, constants among them.
using row_table = llvm::DenseMap<const llvm::Value *, row>;

/// Puts each pointer of a function into the form for its row. The function may be replaced. It must have no
/// unreachable blocks.
void retype(llvm::Function &function, const row_table &rows, const forms &target, const constants &fixed);

} // namespace sheath::spaces
