// Questions about memory.
// Provides: memory_left pointer_properties get_pointer_properties
#ifndef SHEATH_MEMORY_INFO_HPP
#define SHEATH_MEMORY_INFO_HPP

#include "transfers.hpp"

namespace sheath {

/// Standard SYCL does not tell how much is in use, so there all of it counts as free.
inline error_code memory_left(std::size_t *free_bytes, std::size_t *total_bytes) {
  const sycl::device &device = portable::all_queues().device;
  const std::size_t total = device.get_info<sycl::info::device::global_mem_size>();
  std::size_t left = total;
#ifdef __SHEATH__
  sycl::detail::check(runtime::free_memory(*sycl::detail::inside::state(device), left));
#endif
  if (free_bytes != nullptr)
    *free_bytes = left;
  if (total_bytes != nullptr)
    *total_bytes = total;
  return success;
}

/// `type` is 0 for ordinary host memory, 1 for pinned, 2 for the device's and 3 for shared.
struct pointer_properties {
  int type, device;
  void *devicePointer, *hostPointer;
};

inline error_code get_pointer_properties(pointer_properties *found, const void *memory) {
  const sycl::usm::alloc kind = sycl::get_pointer_type(memory, portable::all_queues().context);
  void *const for_kernels = portable::reachable_address(memory);
  const int type = kind == sycl::usm::alloc::shared   ? 3
                   : kind == sycl::usm::alloc::device ? 2
                   : for_kernels != nullptr           ? 1
                                                      : 0;
  *found = {type, type == 0 ? -2 : 0, for_kernels, type == 2 ? nullptr : const_cast<void *>(memory)};
  return success;
}

} // namespace sheath

#endif
