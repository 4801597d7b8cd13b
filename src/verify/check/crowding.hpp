// Races that no contents of memory can avoid.
#pragma once

#include "verify/trace/trace.hpp"

namespace sheath::verify {

/// Whether in some launch more work-items make this plain write, at one point of their runs, than it has places to go.
bool must_collide(world &launch, const trace &run, const access &write);

} // namespace sheath::verify
