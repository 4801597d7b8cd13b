#pragma once

#include "ir/kernel.hpp"

#include <llvm/Support/Error.h>

namespace sheath::frontend {

/// `ir::normalise`, which also replaces each call of `__sheath_spaces_of` by its answer.
llvm::Error normalise_with_spaces(ir::program &kernels);

} // namespace sheath::frontend
