// What the runtime shows of OpenCL to its other parts, without OpenCL's headers.
#pragma once

#include "core/device.hpp"

namespace sheath::runtime::opencl {

/// Loads the drivers, and lists their devices that can run our kernels.
status discover(device_list &found);

/// Whether a status has told that a command failed on a device.
bool is_loss_reported();

} // namespace sheath::runtime::opencl
