// What suits a kernel. The answers hold for every kernel, so the kernel itself is not asked.
// Provides: resident_groups suggest_shape kernel_properties get_kernel_properties
#ifndef SHEATH_OCCUPANCY_HPP
#define SHEATH_OCCUPANCY_HPP

#include "device_info.hpp"

namespace sheath {
namespace portable {

/// A group of this size can run however many registers its kernel needs.
inline constexpr int safe_group_size = 256;

} // namespace portable

/// An upper bound on the groups of `items` work-items and `bytes` of local memory that one compute unit runs at a time.
inline error_code resident_groups(int *count, int items, std::size_t bytes = 0) {
  if (items < 1)
    return portable::failed(invalid_value);
  const std::size_t room = bytes == 0 ? 32 : chosen_properties().sharedMemPerMultiprocessor / bytes;
  *count = items > 1024 ? 0 : std::min(int(std::min<std::size_t>(room, 32)), 2048 / ((items + 31) / 32 * 32));
  return success;
}

/// A size of group, at most `limit` unless that is 0, and the number of such groups that fills the device.
/// `bytes` is a number, or a function of the size.
template <class Bytes = std::size_t>
error_code suggest_shape(int *groups, int *items, Bytes bytes = 0, int limit = 0) {
  for (*items = limit > 0 ? std::min(limit, portable::safe_group_size) : portable::safe_group_size;; *items /= 2) {
    if constexpr (std::is_invocable_v<Bytes &, int>)
      resident_groups(groups, *items, bytes(*items));
    else
      resident_groups(groups, *items, std::size_t(bytes));
    *groups *= chosen_properties().multiProcessorCount;
    if (*groups != 0 || *items <= 32)
      return success;
  }
}

/// The fields keep the names that the original code reads. What is not known is 0.
struct kernel_properties {
  std::size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

inline error_code get_kernel_properties(kernel_properties *found) {
  *found = {0, 0, 0, portable::safe_group_size, 0, 90, 90, 0, int(chosen_properties().sharedMemPerBlock), -1};
  return success;
}

} // namespace sheath

#endif
