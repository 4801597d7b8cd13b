// Offsets into arrays whose rows have a length that is not constant, such as `(z * ny + y) * nx + x`.
#pragma once

#include "verify/term/estimator.hpp"

namespace sheath::verify {

/// Some bytes or elements, and what is known where a work-item uses them.
struct stretch {
  term start, length;
  estimator *known;
};

/// Two stretches that lie within one row each overlap only if the row is the same, and they overlap in it. This takes
/// them apart in that way, again and again, into pairs of stretches that must all overlap. There is at least one.
llvm::SmallVector<std::pair<stretch, stretch>, 6> coordinates_of(const stretch &a, const stretch &b);

} // namespace sheath::verify
