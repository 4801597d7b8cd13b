// What a program does with a value that tells whether a call has failed.
#pragma once

#include "rules/syntax/code.hpp"

namespace sheath::rules {

/// In rising order of care.
enum class treatment {
  dropped,
  tested,  ///< but the program goes on in the same way, whatever it finds
  handled, ///< a test of it can end the program, throw, or leave the function
};

/// Follows a call's result through variables, calls and returns. A status may also be told from the pointer that the
/// call sets, or from the last error, later in the same function. For an allocation that must be before any use.
treatment treatment_of(const code &program, const clang::CallExpr &call, const routine &in);

/// Whether a node itself ends the program or throws.
bool is_fatal(const clang::Stmt &node);

/// Whether a function gives the last error, which is all that a failed launch of CUDA's leaves.
bool reads_last_error(const clang::FunctionDecl *function);

/// Whether the program somewhere asks for the last error, and acts on it.
bool asks_for_last_error(const code &program);

} // namespace sheath::rules
