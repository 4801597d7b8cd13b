// The shapes of launch that NVIDIA's devices take, and so Sheath's other devices too.
#pragma once

#include "host/program.hpp"

namespace sheath::host {

/// By axis, x first. A whole group has at most `most_items[0]` work-items.
inline constexpr std::array<std::int64_t, 3> most_groups{0x7fffffff, 65535, 65535}, most_items{1024, 1024, 64};

/// Whether a launch of SYCL's has a constant shape that every device takes.
bool has_plain_shape(const kernel_launch &launch);

} // namespace sheath::host
