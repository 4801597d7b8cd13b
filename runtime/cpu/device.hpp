// The host's processor as a device.
#pragma once

#include "core/device.hpp"

namespace sheath::runtime::cpu {

status discover(device_list &found);

/// The best code for this processor that a kernel has, or null.
abi::cpu_entry entry_of(const abi::kernel &code, bool may_be_fast);

} // namespace sheath::runtime::cpu
