// What atomics leave in memory, where their order does not matter.
#pragma once

#include "verify/contract/history.hpp"

namespace sheath::verify::contract {

/// Whether a store is an atomic update that no contract hides, of the one kind that its region has.
bool commutes_with_others(const history &past, const store &atomic);

/// Hypotheses for the regions whose atomics are all of one kind: minimum, maximum, `and`, `or`, or the addition or the
/// exchange of a uniform value.
std::vector<statement> effects_of_atomics(logic &with, const history &past);

} // namespace sheath::verify::contract
