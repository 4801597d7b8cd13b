// Whether barriers come between two accesses of one group.
#pragma once

#include "verify/check/inquiry.hpp"

namespace sheath::verify {

/// The condition that no barrier of a kind separates access `a` of the first work-item from access `b` of the second.
/// Both are indices into the trace, and its barriers must be uniform.
term in_same_phase(const trace &run, pairing &pair, std::size_t a, std::size_t b, clock kind);

/// As `same_phase`, which is what barriers alone say, where one or both accesses belong to asynchronous copies.
term during_copy(const trace &run, pairing &pair, std::size_t a, std::size_t b, term same_phase);

} // namespace sheath::verify
