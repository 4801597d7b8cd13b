// The rule for each kind of instruction. Applied over and over, they grow the types until all of them hold.
#pragma once

#include "spaces/infer/typing.hpp"

namespace sheath::spaces {

/// `known` has the types of the functions that it calls.
std::unique_ptr<typing> solve(const llvm::Function &function, bool is_kernel, const inference &known);

/// The type of a call's result. Its effects go into `types.held`. `has_grown` is set if another round is needed.
type type_of_call(const llvm::CallBase &call, typing &types, const inference &known, bool &has_grown);

/// A value whose every word leads to `object`.
type filled(llvm::Type &written, object_id object, const llvm::DataLayout &layout);

} // namespace sheath::spaces
