// The super-bias, the polynomials and the saturation limits, from their files or else by default.
#pragma once

#include "ramp_file.hpp"

namespace h2rg {

/// Each path may be empty.
struct calibration_sources {
  std::string all; ///< has any of the extensions BIAS, LINEARITY and SATURATION; the others take their place
  std::string bias, linearity, saturation;
  std::optional<std::uint16_t> saturation_level;
};

calibration read_calibration(const calibration_sources &from, ramp_file &ramp);

/// The file that `all` stands for. The layout must be a whole detector's.
void write_calibration(const calibration &known, const layout &shape, fits_output &out);

} // namespace h2rg
