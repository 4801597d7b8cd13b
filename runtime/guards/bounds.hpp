#pragma once

#include "core/device.hpp"

namespace sheath::runtime::guards {

/// All that an argument of a launch may reach: what both its allocation and its own extent allow. `values` are those of
/// the kernel's formulas. Of a pointer to local memory, `address` is the offset.
abi::bounds bounds_of(const command &launch, const abi::guarded_pointer &pointer, std::uintptr_t address,
                      const std::int64_t *values);

/// The bytes from an address to the end of its allocation, or `abi::too_large` if the runtime did not make that.
std::int64_t room_after(std::uintptr_t address);

} // namespace sheath::runtime::guards
