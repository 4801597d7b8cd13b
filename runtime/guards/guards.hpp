// The checks that kernels make as they run.
#pragma once

#include "core/device.hpp"

namespace sheath::runtime::guards {

/// Makes all that the checks of a device's kernels need. It is called whenever a queue is opened.
status prepare(device &on);

/// Fails, once, if a kernel of the device has failed a check. Every wait calls it last.
status take_failure(device &on);

} // namespace sheath::runtime::guards
