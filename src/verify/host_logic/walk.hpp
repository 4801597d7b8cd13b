// Runs through the host program once, and proves each clause from what the steps before it have established.
#pragma once

#include "host/effects.hpp"
#include "verify/host_logic/parties.hpp"

namespace sheath::verify::host_logic {

/// Fills in the parties' duties and findings. There must be at least one party.
void walk(const host::program &model, const host::kernel_permissions &kernels, const parties_by_step &parties);

} // namespace sheath::verify::host_logic
