// Which function, loop, barrier or call each annotation belongs to.
#pragma once

#include "frontend/contract/outline.hpp"
#include "frontend/contract/specification.hpp"

#include <map>

namespace sheath::frontend::contract {

/// Code to insert, by offset.
using insertions = std::map<unsigned, code>;

/// The marks for all annotations. Their clauses, functions and names are added to `into`.
llvm::Expected<insertions> place_marks(const outline &program, ir::language language, specification &into);

inline constexpr llvm::StringLiteral syntax_rule = "verify.contract-syntax";

} // namespace sheath::frontend::contract
