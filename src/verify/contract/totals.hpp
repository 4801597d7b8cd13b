// What atomic additions leave in an element, as one of the contract's sums.
#pragma once

#include "verify/contract/prover.hpp"

namespace sheath::verify::contract {

/// Equations that are proved under `premises`, for the elements and the sums that `conclusion` has.
term_list totals_of_atomics(writers &memory, const statement &goal, llvm::ArrayRef<term> premises, term conclusion);

} // namespace sheath::verify::contract
