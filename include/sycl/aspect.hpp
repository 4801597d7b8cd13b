// Back ends, kinds of device, and what a device can do.
#pragma once

#include <sheath/runtime.hpp>
#include <sycl/detail/config.hpp>

#define SYCL_BACKEND_EXT_SHEATH_CPU 1
#define SYCL_BACKEND_EXT_SHEATH_CUDA 1
#define SYCL_BACKEND_OPENCL 1

namespace sycl {

/// The values are those of `sheath::runtime::backend`.
enum class backend { ext_sheath_cpu, ext_sheath_cuda, opencl };

namespace info {
/// The first three values are those of `sheath::runtime::device_type`, and of `aspect`.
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

constexpr bool has_aspect(const sheath::runtime::device_info &facts, aspect which) {
  switch (which) {
  case aspect::cpu:
  case aspect::gpu:
  case aspect::accelerator:
    return static_cast<int>(which) == static_cast<int>(facts.type);
  case aspect::host_debuggable:
  case aspect::ext_sheath_pipes:
    return facts.kind == sheath::runtime::backend::cpu;
  case aspect::usm_atomic_host_allocations:
  case aspect::usm_atomic_shared_allocations:
    return facts.shares_atomics;
  case aspect::usm_system_allocations:
    return facts.reaches_host_memory;
  case aspect::fp64:
    return !facts.lacks_doubles;
  case aspect::atomic64:
    return !facts.lacks_long_atomics;
  default:
    return which != aspect::custom && which != aspect::emulated && which != aspect::image;
  }
}

/// Whether the richest and the poorest device that there may be have an aspect: 0, 1 or 2 of them.
constexpr int extremes_with(aspect which) {
  sheath::runtime::device_info richest{}, poorest{};
  richest.shares_atomics = richest.reaches_host_memory = true;
  poorest.kind = sheath::runtime::backend::opencl;
  poorest.lacks_doubles = poorest.lacks_long_atomics = true;
  return which <= aspect::accelerator ? 1 : int{has_aspect(richest, which)} + int{has_aspect(poorest, which)};
}

} // namespace detail

template <aspect Aspect>
struct any_device_has : std::bool_constant<detail::extremes_with(Aspect) != 0> {};
template <aspect Aspect>
struct all_devices_have : std::bool_constant<detail::extremes_with(Aspect) == 2> {};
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
