// What the commands ask of the device. Only the file behind this header needs sheath++.
#pragma once

#include "ramp_file.hpp"
#include "simulator.hpp"
#include "slope_file.hpp"
#include "tuning.hpp"

namespace h2rg {

std::string device_name();

/// Gives `out` the slopes of every integration.
void reduce_on_device(ramp_file &in, const calibration &known, tuning tuned, slope_file &out);

struct trial {
  tuning tuned;
  double seconds = 0; ///< for one integration
};

/// Fills in the time of each trial, none of which has more than `in_flight` frames in flight.
void time_on_device(simulator &sky, std::uint32_t in_flight, std::vector<trial> &trials);

} // namespace h2rg
