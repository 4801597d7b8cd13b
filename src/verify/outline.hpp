// One proof for several launches that differ only in how the host computes their numbers.
#pragma once

#include "verify/launch.hpp"

#include <llvm/ADT/ArrayRef.h>

namespace sheath::verify {

/// A launch that includes some others. It keeps their sums, products and quotients, and the comparisons among those.
/// Every other number is an unknown without a name. So what holds of it holds of them, but its faults mean nothing.
struct outline {
  launch general;
  std::vector<std::size_t> includes; ///< indices of launches, in order
};

/// The outlines that stand for at least two different launches.
std::vector<outline> shared_outlines(llvm::ArrayRef<launch> launches);

} // namespace sheath::verify
