// Back ends, kinds of device, and what a device can do.
#pragma once

#include <sheath/runtime.hpp>
#include <sycl/detail/config.hpp>

#define SYCL_BACKEND_EXT_SHEATH_CPU 1
#define SYCL_BACKEND_EXT_SHEATH_CUDA 1

namespace sycl {

/// The values are those of `sheath::runtime::backend`.
enum class backend { ext_sheath_cpu, ext_sheath_cuda };

namespace info {
enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
} // namespace info

enum class aspect {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations,
  ext_sheath_pipes,
};

namespace detail {

constexpr bool has_aspect(sheath::runtime::backend kind, aspect which) {
  switch (which) {
  case aspect::cpu:
  case aspect::host_debuggable:
  case aspect::usm_atomic_host_allocations:
  case aspect::usm_atomic_shared_allocations:
  case aspect::usm_system_allocations:
  case aspect::ext_sheath_pipes:
    return kind == sheath::runtime::backend::cpu;
  case aspect::gpu:
    return kind == sheath::runtime::backend::cuda;
  case aspect::fp16:
  case aspect::fp64:
  case aspect::atomic64:
  case aspect::online_compiler:
  case aspect::online_linker:
  case aspect::queue_profiling:
  case aspect::usm_device_allocations:
  case aspect::usm_host_allocations:
  case aspect::usm_shared_allocations:
    return true;
  default:
    return false;
  }
}

constexpr int backends_with(aspect which) {
  return int{has_aspect(sheath::runtime::backend::cpu, which)} + int{has_aspect(sheath::runtime::backend::cuda, which)};
}

} // namespace detail

template <aspect Aspect>
struct any_device_has : std::bool_constant<detail::backends_with(Aspect) != 0> {};
template <aspect Aspect>
struct all_devices_have : std::bool_constant<detail::backends_with(Aspect) == 2> {};
template <aspect Aspect>
inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect>
inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

} // namespace sycl

/// The member of a class that belongs to a back end. A descriptor names its back end as `owner`.
#define SHEATH_SYCL_BACKEND_INFO                                                                                       \
  template <class Descriptor>                                                                                          \
  typename Descriptor::return_type get_backend_info() const {                                                          \
    if (get_backend() != Descriptor::owner)                                                                            \
      detail::raise(errc::backend_mismatch, "the descriptor belongs to another back end than the object");             \
    return Descriptor::of(*this);                                                                                      \
  }
