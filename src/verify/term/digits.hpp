// Undoing an index: from a place, the ids and counters that lead there.
#pragma once

#include "verify/term/term.hpp"

namespace sheath::verify {

/// Values for `unknowns` that may make `offset` the start of what holds `place`, by reading `place` as a number whose
/// digits they are. It is only a guess. An unknown that has no part in `offset` gets none.
llvm::DenseMap<term, term> guess_digits(term offset, term place, llvm::ArrayRef<term> unknowns);

/// `sum`, with each quotient and remainder that together make up their dividend replaced by it.
term recombined(term sum);

} // namespace sheath::verify
