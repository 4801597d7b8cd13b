#pragma once

#include <llvm/IR/Function.h>

namespace sheath::ir {

/// Makes a kernel rely on being launched along x alone, if it numbers its groups across all axes, as generated code
/// does whatever the launch. Its index arithmetic then fits 32 bits, given at most `abi::max_flat_groups`.
/// Returns whether it did.
bool assume_flat_launch(llvm::Function &kernel);

} // namespace sheath::ir
