#pragma once

#include "frontend/device_unit.hpp"

namespace sheath::frontend {

/// Turns the calls that <sheath/prelude/annotations.h> declares into built-ins, each with its text.
void lower_annotations(const device_unit &unit);

} // namespace sheath::frontend
