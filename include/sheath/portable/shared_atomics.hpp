// For a program whose host and kernels may apply atomics to the same shared memory at once.
// Provides: with_host
#ifndef SHEATH_SHARED_ATOMICS_HPP
#define SHEATH_SHARED_ATOMICS_HPP

#include "core.hpp"

namespace sheath {

inline constexpr sycl::memory_scope with_host = sycl::memory_scope::system;

/// Where updates could be lost, the program stops before `main`.
inline bool require_shared_atomics() {
  const sycl::device device = chosen_device();
  bool are_shared = device.is_cpu() || device.has(sycl::aspect::usm_atomic_shared_allocations);
#ifdef __SHEATH__
  runtime::device *native = nullptr;
  are_shared |= runtime::default_device(native) == status_code::success && runtime::info_of(*native).shared_is_managed;
#endif
  if (!are_shared)
    fail(
        "the host and kernels apply atomics to shared memory, which this device does not make atomic for both at once; "
        "on an NVIDIA GPU that needs SHEATH_SHARED_MEMORY=managed");
  return true;
}

inline const bool has_shared_atomics = require_shared_atomics();

} // namespace sheath

#endif
