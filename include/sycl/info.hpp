// What `get_info` can tell of platforms, devices, contexts and queues. Each descriptor is a row with its answer.
#pragma once

#include <sheath/abi/launch.hpp>
#include <sycl/context.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

namespace sycl {

class kernel_id;

namespace detail {

template <class Enum>
std::vector<Enum> all_up_to(Enum last) {
  std::vector<Enum> values;
  for (int each = 0; each <= static_cast<int>(last); ++each)
    values.push_back(static_cast<Enum>(each));
  return values;
}

/// The size of a CPU's vector registers.
inline std::uint32_t vector_bytes(const std::string &architecture) {
  return architecture == "x86-64-v4" ? 64 : architecture == "x86-64-v3" ? 32 : 16;
}

template <class Device>
std::vector<aspect> aspects_of(const Device &which) {
  std::vector<aspect> found;
  for (const aspect each : all_up_to(aspect::ext_sheath_pipes))
    if (which.has(each))
      found.push_back(each);
  return found;
}

template <class Platform>
std::string platform_name(const Platform &which) {
  if (which.get_backend() != backend::opencl)
    return which.get_backend() == backend::ext_sheath_cpu ? "Sheath CPU" : "Sheath CUDA";
  return std::string("Sheath OpenCL on ") + runtime::info_of(*inside::state(inside::state(which))).vendor;
}

template <class T>
[[noreturn]] T no_answer(const char *why) {
  raise(errc::invalid, why);
}

} // namespace detail

namespace info {

enum class local_mem_type { none, local, global };
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };
enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float,
};

// An answer is a template, so that it costs nothing to compile until it is asked for. It may use `it`, the object, and
// for a device `facts`.
#define SHEATH_SYCL_INFO(name, type, ...)                                                                              \
  struct name {                                                                                                        \
    using return_type = type;                                                                                          \
    template <class Object, class Facts = int, class Answer = return_type>                                             \
    static Answer of([[maybe_unused]] const Object &it, [[maybe_unused]] const Facts &facts = {}) {                    \
      return Answer(__VA_ARGS__);                                                                                      \
    }                                                                                                                  \
  }

#define SHEATH_SYCL_MEMORY_MODEL_INFO                                                                                  \
  SHEATH_SYCL_INFO(atomic_memory_order_capabilities, std::vector<memory_order>,                                        \
                   detail::all_up_to<typename Answer::value_type>(memory_order::seq_cst));                             \
  SHEATH_SYCL_INFO(atomic_memory_scope_capabilities, std::vector<memory_scope>,                                        \
                   detail::all_up_to<typename Answer::value_type>(memory_scope::system));                              \
  struct atomic_fence_order_capabilities : atomic_memory_order_capabilities {};                                        \
  struct atomic_fence_scope_capabilities : atomic_memory_scope_capabilities {}

#define SHEATH_SYCL_VECTOR_WIDTH_INFO(type, bytes)                                                                     \
  SHEATH_SYCL_INFO(preferred_vector_width_##type, std::uint32_t, 1);                                                   \
  SHEATH_SYCL_INFO(native_vector_width_##type, std::uint32_t,                                                          \
                   it.is_cpu() ? detail::vector_bytes(facts.architecture) / (bytes) : 1)

namespace platform {
SHEATH_SYCL_INFO(name, std::string, detail::platform_name(it));
SHEATH_SYCL_INFO(vendor, std::string, "Sheath");
SHEATH_SYCL_INFO(version, std::string,
                 detail::runtime::info_of(*detail::inside::state(it.get_devices().front())).driver);
SHEATH_SYCL_INFO(profile, std::string, "FULL_PROFILE");
SHEATH_SYCL_INFO(extensions, std::vector<std::string>, );
} // namespace platform

namespace context {
SHEATH_SYCL_INFO(platform, sycl::platform, it.get_platform());
SHEATH_SYCL_INFO(devices, std::vector<sycl::device>, it.get_devices());
SHEATH_SYCL_MEMORY_MODEL_INFO;
} // namespace context

namespace queue {
SHEATH_SYCL_INFO(context, sycl::context, it.get_context());
SHEATH_SYCL_INFO(device, sycl::device, it.get_device());
} // namespace queue

namespace device {

template <int Dimensions = 3>
struct max_work_item_sizes {
  using return_type = range<Dimensions>;
  static return_type of(const sycl::device & /*it*/, const detail::runtime::device_info &facts) {
    return detail::each_dimension<return_type>([&](int d) { return facts.max_items[Dimensions - 1 - d]; });
  }
};

SHEATH_SYCL_INFO(device_type, info::device_type, static_cast<info::device_type>(facts.type));
SHEATH_SYCL_INFO(name, std::string, facts.name);
SHEATH_SYCL_INFO(vendor, std::string, facts.vendor);
SHEATH_SYCL_INFO(vendor_id, std::uint32_t, facts.vendor_id);
SHEATH_SYCL_INFO(version, std::string, facts.architecture);
SHEATH_SYCL_INFO(driver_version, std::string, facts.driver);
SHEATH_SYCL_INFO(backend_version, std::string, facts.driver);
SHEATH_SYCL_INFO(profile, std::string, "FULL_PROFILE");
SHEATH_SYCL_INFO(opencl_c_version, std::string, );
SHEATH_SYCL_INFO(platform, sycl::platform, it.get_platform());
SHEATH_SYCL_INFO(aspects, std::vector<aspect>, detail::aspects_of(it));
SHEATH_SYCL_INFO(extensions, std::vector<std::string>, );

SHEATH_SYCL_INFO(max_compute_units, std::uint32_t, facts.compute_units);
SHEATH_SYCL_INFO(max_clock_frequency, std::uint32_t, facts.megahertz);
SHEATH_SYCL_INFO(max_work_item_dimensions, std::uint32_t, 3);
SHEATH_SYCL_INFO(max_work_group_size, std::size_t, facts.max_group_size);
SHEATH_SYCL_INFO(max_num_sub_groups, std::uint32_t, (facts.max_group_size - 1) / sheath::abi::sub_group_size + 1);
SHEATH_SYCL_INFO(sub_group_sizes, std::vector<std::size_t>, 1, sheath::abi::sub_group_size);
SHEATH_SYCL_INFO(sub_group_independent_forward_progress, bool, false);
SHEATH_SYCL_INFO(max_parameter_size, std::size_t, detail::runtime::max_payload - 64);
SHEATH_SYCL_VECTOR_WIDTH_INFO(char, 1);
SHEATH_SYCL_VECTOR_WIDTH_INFO(short, 2);
SHEATH_SYCL_VECTOR_WIDTH_INFO(int, 4);
SHEATH_SYCL_VECTOR_WIDTH_INFO(long, 8);
SHEATH_SYCL_VECTOR_WIDTH_INFO(long_long, 8);
SHEATH_SYCL_VECTOR_WIDTH_INFO(half, 2);
SHEATH_SYCL_VECTOR_WIDTH_INFO(float, 4);
SHEATH_SYCL_VECTOR_WIDTH_INFO(double, 8);
SHEATH_SYCL_INFO(double_fp_config, std::vector<fp_config>,
                 detail::all_up_to<typename Answer::value_type>(fp_config::correctly_rounded_divide_sqrt));
struct single_fp_config : double_fp_config {};
struct half_fp_config : double_fp_config {};

SHEATH_SYCL_INFO(address_bits, std::uint32_t, 64);
SHEATH_SYCL_INFO(is_endian_little, bool, true);
SHEATH_SYCL_INFO(mem_base_addr_align, std::uint32_t, 1024);
SHEATH_SYCL_INFO(max_mem_alloc_size, std::uint64_t, facts.global_bytes);
SHEATH_SYCL_INFO(global_mem_size, std::uint64_t, facts.global_bytes);
SHEATH_SYCL_INFO(global_mem_cache_type, info::global_mem_cache_type, info::global_mem_cache_type::read_write);
SHEATH_SYCL_INFO(global_mem_cache_line_size, std::uint32_t, it.is_cpu() ? 64 : 128);
SHEATH_SYCL_INFO(global_mem_cache_size, std::uint64_t, facts.cache_bytes);
SHEATH_SYCL_INFO(max_constant_buffer_size, std::uint64_t, facts.global_bytes);
SHEATH_SYCL_INFO(max_constant_args, std::uint32_t, 64);
SHEATH_SYCL_INFO(local_mem_type, info::local_mem_type,
                 it.is_cpu() ? info::local_mem_type::global : info::local_mem_type::local);
SHEATH_SYCL_INFO(local_mem_size, std::uint64_t, facts.local_bytes);
SHEATH_SYCL_INFO(error_correction_support, bool, facts.corrects_errors);
SHEATH_SYCL_INFO(host_unified_memory, bool, facts.shares_host_memory);
SHEATH_SYCL_MEMORY_MODEL_INFO;

SHEATH_SYCL_INFO(image_support, bool, false);
SHEATH_SYCL_INFO(max_read_image_args, std::uint32_t, 0);
SHEATH_SYCL_INFO(max_write_image_args, std::uint32_t, 0);
SHEATH_SYCL_INFO(max_samplers, std::uint32_t, 0);
SHEATH_SYCL_INFO(image2d_max_height, std::size_t, 0);
SHEATH_SYCL_INFO(image2d_max_width, std::size_t, 0);
SHEATH_SYCL_INFO(image3d_max_height, std::size_t, 0);
SHEATH_SYCL_INFO(image3d_max_width, std::size_t, 0);
SHEATH_SYCL_INFO(image3d_max_depth, std::size_t, 0);
SHEATH_SYCL_INFO(image_max_buffer_size, std::size_t, 0);

SHEATH_SYCL_INFO(is_available, bool, true);
SHEATH_SYCL_INFO(is_compiler_available, bool, true);
SHEATH_SYCL_INFO(is_linker_available, bool, true);
SHEATH_SYCL_INFO(queue_profiling, bool, true);
SHEATH_SYCL_INFO(profiling_timer_resolution, std::size_t, it.is_cpu() ? 1 : 500);
SHEATH_SYCL_INFO(execution_capabilities, std::vector<execution_capability>, 1, execution_capability::exec_kernel);
SHEATH_SYCL_INFO(built_in_kernels, std::vector<std::string>, );
SHEATH_SYCL_INFO(built_in_kernel_ids, std::vector<kernel_id>, );
SHEATH_SYCL_INFO(printf_buffer_size, std::size_t, 1 << 20);
SHEATH_SYCL_INFO(preferred_interop_user_sync, bool, true);

SHEATH_SYCL_INFO(parent_device, sycl::device, detail::no_answer<Answer>("this device is not a sub-device"));
SHEATH_SYCL_INFO(partition_max_sub_devices, std::uint32_t, 0);
SHEATH_SYCL_INFO(partition_properties, std::vector<partition_property>, );
SHEATH_SYCL_INFO(partition_affinity_domains, std::vector<partition_affinity_domain>, );
SHEATH_SYCL_INFO(partition_type_property, partition_property, partition_property::no_partition);
SHEATH_SYCL_INFO(partition_type_affinity_domain, partition_affinity_domain, partition_affinity_domain::not_applicable);

} // namespace device

namespace ext_sheath_cuda {

/// For `device::get_backend_info`: the GPU's number in the CUDA driver.
struct ordinal {
  using return_type = int;
  static constexpr backend owner = backend::ext_sheath_cuda;
  static int of(const sycl::device &it) {
    return static_cast<int>(detail::runtime::info_of(*detail::inside::state(it)).index);
  }
};

} // namespace ext_sheath_cuda

#undef SHEATH_SYCL_VECTOR_WIDTH_INFO
#undef SHEATH_SYCL_MEMORY_MODEL_INFO

} // namespace info
} // namespace sycl
