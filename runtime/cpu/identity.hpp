// What the host's processor says of itself.
#pragma once

#include "core/device.hpp"

namespace sheath::runtime::cpu {

/// The highest `abi::cpu_level` that it can run.
int supported_level();

/// Fills in its name and vendor, and the architecture that `level` stands for.
void identify(device_info &info, int level);

} // namespace sheath::runtime::cpu
