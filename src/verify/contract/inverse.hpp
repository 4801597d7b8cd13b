// Solving an index for the ids, counters or bound variables in it.
#pragma once

#include "verify/term/traversal.hpp"

#include <llvm/ADT/MapVector.h>

namespace sheath::verify::contract {

using assignment = llvm::SmallMapVector<term, term, 8>;

/// Values for some of `unknowns` that may make `pattern` equal to `value`, the likeliest first. They are only guesses,
/// made by reading `value` as a number whose digits the unknowns are. The bases of the digits may be symbolic.
std::vector<assignment> guess_solutions(term pattern, term value, llvm::ArrayRef<term> unknowns);

substitution substitution_for(const assignment &values);

} // namespace sheath::verify::contract
