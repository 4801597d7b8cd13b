// The expressions of `--assume`.
#pragma once

#include "verify/term/term.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

namespace sheath::verify {

/// Gives the value of a parameter, or of an extent under its CUDA name such as `blockDim.x`.
using name_resolver = llvm::function_ref<term(llvm::StringRef name)>;

/// Reads a C expression over mathematical integers as a condition.
llvm::Expected<term> parse_assumption(llvm::StringRef text, term_store &terms, name_resolver resolve);

} // namespace sheath::verify
