// The expressions of contracts, as C that calls the marks of <sheath/prelude/contracts.h>.
#pragma once

#include "frontend/contract/words.hpp"

#include <llvm/ADT/StringSet.h>

namespace sheath::frontend::contract {

/// Keeps a pure function's name apart from those of the program and of the language.
inline constexpr llvm::StringLiteral pure_prefix = "__pure_";
/// Names what `\result` and a variable that is yielded are in a postcondition.
inline constexpr llvm::StringLiteral final_prefix = "__final_";

/// What all the expressions of a file share.
struct glossary {
  bool lacks_min_and_max = false;
  llvm::StringSet<> pure_functions{};
  llvm::StringSet<> fractions{};               ///< ghost parameters of the type `frac`, which count as `read`
  std::vector<std::string> names{"the index"}; ///< the first is for the variable of a `\pointer`

  code index_of(const word &name);
};

/// What one expression may contain.
struct licence {
  bool for_permissions = false;
  bool for_old = true;
  bool for_assignments = false;
  llvm::ArrayRef<std::string> outputs{}; ///< `result`, and the variables that are yielded
};

/// `place` is where to complain if `source` is empty.
code translate(words source, unsigned place, const licence &allowed, glossary &known, complaint &wrong);

} // namespace sheath::frontend::contract
