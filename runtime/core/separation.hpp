#pragma once

#include "core/support.hpp"

#include <span>

namespace sheath::runtime {

/// Left after each allocation of a device whose kernels rely on separate buffers, so that a pointer just past one
/// allocation is never taken for a pointer into the next.
inline constexpr std::size_t allocation_gap = 256;

/// Whether a launch has all that its kernel's variant for separate buffers relies on.
bool suits_separate_variant(const command &launch);

} // namespace sheath::runtime
