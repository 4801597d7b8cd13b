// The parameters that change the pipeline's speed, and never its result.
#pragma once

#include "detector.hpp"

#include <algorithm>

namespace h2rg {

constexpr std::uint32_t most_in_flight = 64;
constexpr std::uint32_t largest_group = 1024;

struct tuning {
  std::uint32_t in_flight;  ///< frames: one half is copied while the device works on the other
  std::uint32_t group_size; ///< work-items along a row
};

/// Sixteen frames in flight, or as many as fit in 2 GiB.
inline tuning usual_tuning(const layout &shape) {
  const std::size_t fitting = (std::size_t{2} << 30) / (sizeof(std::uint16_t) * shape.pixels());
  return {static_cast<std::uint32_t>(std::clamp<std::size_t>(fitting / 2 * 2, 2, 16)), 256};
}

} // namespace h2rg
