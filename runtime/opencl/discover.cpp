#include "opencl/discover.hpp"

#include "core/heap.hpp"
#include "opencl/device.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace sheath::runtime::opencl {
namespace {

/// Empty if the device does not know the question.
stored_vector<char> text_of(cl_device_id id, cl_device_info question) {
  std::size_t bytes = 0;
  (void)driver.device_info(id, question, 0, nullptr, &bytes);
  stored_vector<char> text(bytes + 1);
  (void)driver.device_info(id, question, bytes, text.data(), nullptr);
  return text;
}

bool mentions(cl_device_id id, cl_device_info question, const char *word) {
  return std::strstr(text_of(id, question).data(), word) != nullptr;
}

template <std::size_t Size>
void read_text(cl_device_id id, cl_device_info question, char (&to)[Size], int longest = Size - 1) {
  std::snprintf(to, Size, "%.*s", longest, text_of(id, question).data());
}

/// Zero if the device does not know the question.
template <class Number>
Number number_of(cl_device_id id, cl_device_info question) {
  Number answer{};
  (void)driver.device_info(id, question, sizeof answer, &answer, nullptr);
  return answer;
}

/// Null if the device can run our kernels.
const char *what_it_lacks(cl_device_id id) {
  if (!mentions(id, CL_DEVICE_IL_VERSION, "SPIR-V_1.4"))
    return "takes no SPIR-V 1.4";
  if ((number_of<cl_bitfield>(id, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0)
    return "has no fine-grained shared virtual memory";
  if (number_of<cl_uint>(id, CL_DEVICE_ADDRESS_BITS) != 64)
    return "has no addresses of 64 bits";
  if ((number_of<cl_bitfield>(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) == 0)
    return "has no subnormal numbers";
  return nullptr;
}

device_info describe(cl_device_id id) {
  device_info info{};
  info.kind = backend::opencl;
  const auto type = number_of<cl_device_type>(id, CL_DEVICE_TYPE);
  info.type = (type & CL_DEVICE_TYPE_GPU) != 0   ? device_type::gpu
              : (type & CL_DEVICE_TYPE_CPU) != 0 ? device_type::cpu
                                                 : device_type::accelerator;
  read_text(id, CL_DEVICE_NAME, info.name);
  read_text(id, CL_DEVICE_VERSION, info.architecture, sizeof "OpenCL 3.0" - 1);
  read_text(id, CL_DRIVER_VERSION, info.driver);
  const stored_vector<char> vendor = text_of(id, CL_DEVICE_VENDOR);
  info.vendor = std::strcpy(static_cast<char *>(take_from_store(vendor.size())), vendor.data());
  info.vendor_id = number_of<cl_uint>(id, CL_DEVICE_VENDOR_ID);
  info.compute_units = std::max(number_of<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  info.megahertz = number_of<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);

  info.max_group_size =
      std::clamp<std::size_t>(number_of<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1, abi::max_group_size);
  const auto sizes = number_of<std::array<std::size_t, 8>>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (int axis = 0; axis < 3; ++axis)
    info.max_items[axis] = std::clamp<std::size_t>(sizes[axis], 1, info.max_group_size);
  // The rest is for the compiler's own use, such as collectives.
  const auto local_bytes = number_of<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
  info.local_bytes = local_bytes - std::min<cl_ulong>(local_bytes / 8, 32 << 10);
  info.global_bytes = number_of<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.cache_bytes = number_of<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);

  const auto sharing = number_of<cl_bitfield>(id, CL_DEVICE_SVM_CAPABILITIES);
  info.corrects_errors = number_of<cl_bool>(id, CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0;
  info.shares_host_memory = info.type == device_type::cpu;
  info.reaches_host_memory = (sharing & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
  info.shares_atomics = (sharing & CL_DEVICE_SVM_ATOMICS) != 0;
  info.lacks_doubles = !mentions(id, CL_DEVICE_EXTENSIONS, "cl_khr_fp64");
  info.lacks_long_atomics = !mentions(id, CL_DEVICE_EXTENSIONS, "cl_khr_int64_extended_atomics");
  return info;
}

/// PoCL silently loses values that a work-item keeps across a barrier, in kernels that are valid.
bool has_faulty_barriers(cl_platform_id platform) {
  char name[128] = {};
  (void)driver.platform_info(platform, CL_PLATFORM_NAME, sizeof name - 1, name, nullptr);
  return std::strstr(name, "Portable Computing Language") != nullptr;
}

/// A device that cannot be used leaves the reason as this thread's message.
void add_platform(cl_platform_id platform, unsigned number, int groups, device_list &found) {
  cl_device_id ids[max_devices] = {};
  cl_uint count = 0;
  if (driver.devices(platform, CL_DEVICE_TYPE_ALL, max_devices, ids, &count) != CL_SUCCESS)
    return;
  context *shared = nullptr;
  for (cl_device_id id : std::span(ids, std::min<std::size_t>(count, max_devices - found.count))) {
    if (const char *lack = what_it_lacks(id)) {
      (void)fail(status::platform, "%s %s", text_of(id, CL_DEVICE_NAME).data(), lack);
      continue;
    }
    device_info info = describe(id);
    info.index = found.count;
    info.platform = number;
    if (shared == nullptr)
      shared = new (take_from_store(sizeof(context))) context(
          platform, groups < 0 && has_faulty_barriers(platform) ? serial_groups::all : serial_groups{groups}, nullptr);
    found.devices[found.count++] = &shared->add_member(id, info);
  }
}

} // namespace

status discover(device_list &found) {
  int groups = -1;
  SHEATH_TRY(read_setting("SHEATH_OPENCL_GROUPS", {"serial", "parallel"}, groups));
  SHEATH_TRY(load_driver());
  cl_platform_id platforms[max_devices] = {};
  cl_uint count = 0;
  if (driver.platforms(max_devices, platforms, &count) != CL_SUCCESS || count == 0)
    return fail(status::platform, "the OpenCL loader finds no driver");
  const status none = fail(status::platform, "no OpenCL driver has a device");
  for (unsigned number = 0; number < std::min<std::size_t>(count, max_devices); ++number)
    add_platform(platforms[number], number, groups, found);
  return found.count != 0 ? status::success : none;
}

} // namespace sheath::runtime::opencl
