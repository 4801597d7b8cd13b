// Having the driver build SPIR-V. A module is built when one of its kernels is first needed, so fall-backs seldom are.
#include "core/deadline.hpp"
#include "opencl/device.hpp"

#include <algorithm>
#include <cstring>

namespace sheath::runtime::opencl {
namespace {

constexpr const char *building = "building kernels";

/// A driver that cannot round as the other devices do refuses to build, and so gives no other result.
constexpr const char *build_options = "-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt";

std::mutex first_use;

/// A descriptor's `loaded` is a list with an entry for each device.
template <class Loaded>
Loaded *entry_for(const member &owner, void *&list) {
  auto *each = static_cast<Loaded *>(std::atomic_ref(list).load(std::memory_order_acquire));
  while (each != nullptr && each->owner != &owner)
    each = each->next;
  return each;
}

template <class Loaded>
Loaded *add_entry(Loaded entry, void *&list) {
  entry.next = static_cast<Loaded *>(list);
  auto *added = new (take_from_store(sizeof(Loaded))) Loaded(entry);
  std::atomic_ref(list).store(added, std::memory_order_release);
  return added;
}

} // namespace

struct member::loaded_module {
  const member *owner;
  loaded_module *next;
  cl_program program;
  void *constants;
};

status member::build(const abi::spirv_module &module, cl_program &built) {
  SHEATH_TRY(create(built, building, driver.create_program, home.handle(), module.code, module.code_bytes));
  const cl_int code = driver.build_program(built, 1, &id, build_options, nullptr, nullptr);
  if (code == CL_SUCCESS)
    return status::success;
  std::size_t bytes = 0;
  (void)driver.build_info(built, id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &bytes);
  stored_vector<char> log(bytes + 1);
  (void)driver.build_info(built, id, CL_PROGRAM_BUILD_LOG, bytes, log.data(), nullptr);
  (void)driver.release_program(built);
  if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS)
    return check(code, building);
  return fail(status::kernel_not_supported, "the OpenCL driver of %s cannot build it: %s", info.name, log.data());
}

status member::copy_constants(const abi::spirv_module &module, void *&copy) {
  if (module.constant_bytes == 0)
    return status::success;
  SHEATH_TRY(home.allocate(shared_flags(), module.constant_bytes + abi::spirv_constants_alignment, copy));
  copy = reinterpret_cast<void *>(round_up(address_of(copy), abi::spirv_constants_alignment));
  std::memcpy(copy, module.constants, module.constant_bytes);
  for (const std::uint64_t offset : std::span(module.relocations, module.relocation_count)) {
    std::uint64_t address = 0;
    std::memcpy(&address, static_cast<char *>(copy) + offset, sizeof address);
    address += address_of(copy);
    std::memcpy(static_cast<char *>(copy) + offset, &address, sizeof address);
  }
  return status::success;
}

status member::load_module(abi::spirv_module &module, loaded_module *&loaded) {
  if (loaded = entry_for<loaded_module>(*this, module.loaded); loaded != nullptr)
    return status::success;
  SHEATH_TRY(home.open());
  loaded_module made{this, nullptr, nullptr, nullptr};
  SHEATH_TRY(build(module, made.program));
  if (const status copied = copy_constants(module, made.constants); copied != status::success) {
    (void)driver.release_program(made.program);
    return copied;
  }
  loaded = add_entry(made, module.loaded);
  return status::success;
}

status member::add_variant(abi::spirv_entry &variant, bool is_serial, loaded_variant *&loaded) {
  const timed_wait limit("loading a kernel", driver_allowance);
  const std::scoped_lock lock(first_use);
  if (loaded = entry_for<loaded_variant>(*this, variant.loaded); loaded != nullptr)
    return status::success;
  loaded_module *module = nullptr;
  SHEATH_TRY(load_module(*variant.module, module));
  cl_kernel handle = nullptr;
  SHEATH_TRY(create(handle, "loading a kernel", driver.create_kernel, module->program, variant.name));
  std::size_t items = 0;
  if (const cl_int code = driver.group_info(handle, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items, nullptr);
      code != CL_SUCCESS) {
    (void)driver.release_kernel(handle);
    return check(code, "loading a kernel");
  }
  const auto max_items = static_cast<std::uint32_t>(
      std::min<std::size_t>({is_serial ? SIZE_MAX : items, info.max_group_size, variant.max_items}));
  loaded = add_entry(loaded_variant{this, nullptr, &variant, is_serial, handle, module->constants, max_items, 0},
                     variant.loaded);
  return status::success;
}

status member::find_variant(const abi::kernel &code, bool may_be_fast, loaded_variant *&loaded) {
  if (code.spirv == nullptr)
    return fail(status::kernel_not_supported,
                "kernel %.200s was not built for OpenCL; add spirv to the --targets of sheath++", code.source_name);
  if (code.spirv->refusal != nullptr)
    return fail(status::kernel_not_supported, "kernel %.200s cannot run on OpenCL: %s", code.source_name,
                code.spirv->refusal);
  abi::spirv_entry &usual = may_be_fast && code.spirv->fast != nullptr ? *code.spirv->fast : *code.spirv->plain;
  const bool is_faster = usual.has_rounds != 0 && info.type == device_type::cpu;
  const bool is_serial = usual.serial != nullptr && (home.serial == serial_groups::all ||
                                                     (home.serial == serial_groups::where_faster && is_faster));
  abi::spirv_entry &variant = is_serial ? *usual.serial : usual;
  if (loaded = entry_for<loaded_variant>(*this, variant.loaded); loaded != nullptr)
    return status::success;
  const status added = add_variant(variant, is_serial, loaded);
  return added == status::success ? added : fail(added, "kernel %.200s: %s", code.source_name, last_message());
}

/// A kernel that cannot run here fails at its launch.
status member::prepare(std::span<abi::image *const> images) {
  loaded_variant *loaded = nullptr;
  for (const abi::image *image : images)
    for (const abi::kernel &code : kernels_of(*image))
      for (const bool may_be_fast : {true, false})
        if (const status found = find_variant(code, may_be_fast, loaded); found != status::kernel_not_supported)
          SHEATH_TRY(found);
  return status::success;
}

status member::load(kernel &which, std::uint32_t &max_items) {
  loaded_variant *loaded = nullptr;
  SHEATH_TRY(find_variant(*which.code, true, loaded));
  max_items = std::min(loaded->max_items, which.code->max_items);
  return status::success;
}

status member::load_chosen_variant(const command &launch) {
  loaded_variant *loaded = nullptr;
  return find_variant(*launch.code->code, launch.is_fast, loaded);
}

} // namespace sheath::runtime::opencl
