// The pipeline in CUDA as Rodríguez et al. describe it: a kernel for each stage with the first three merged, two frames
// in flight on two streams, and shared memory for the sides. It takes whole detectors with channels of 64 columns.
#pragma once

#include "../detector.hpp"

namespace h2rg {

struct baseline_times {
  double from_host = 0; ///< seconds for an integration, from pinned memory back to it
  double on_device = 0; ///< the same with the frames and the slopes staying on the device
};

/// Reduces one integration's `frames` so many times from the host and as often on the device, after one untimed run.
baseline_times run_baseline(const layout &shape, const pattern &reads, const calibration &known,
                            const std::vector<std::uint16_t> &frames, std::uint32_t repeats, slope_image &result);

} // namespace h2rg
