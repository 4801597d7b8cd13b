#include "cuda/device.hpp"

#include "core/allocations.hpp"
#include "core/heap.hpp"
#include "cuda/pinned.hpp"
#include "cuda/stream.hpp"

#include <algorithm>
#include <cstdio>

namespace sheath::runtime::cuda {
namespace {

constexpr std::size_t driver_alignment = 256;

/// Kept for the compiler's own use of shared memory, such as the words of group collectives.
constexpr std::uint32_t reserved_shared_bytes = 1024;

enum shared_memory_choice { pinned, managed };

struct all_gpus {
  gpu each[max_devices];
};

} // namespace

status gpu::read(attribute which, std::uint32_t &value) const {
  int number = 0;
  SHEATH_TRY(check(driver.device_attribute(&number, which, ordinal), "describing a device"));
  value = static_cast<std::uint32_t>(number);
  return status::success;
}

status gpu::describe(unsigned index, int shared_memory_setting) {
  int version = 0;
  std::size_t memory = 0;
  SHEATH_TRY(check(driver.device_at(&ordinal, static_cast<int>(index)), "finding a device"));
  SHEATH_TRY(check(driver.device_name(info.name, sizeof info.name, ordinal), "describing a device"));
  SHEATH_TRY(check(driver.device_memory(&memory, ordinal), "describing a device"));
  SHEATH_TRY(check(driver.version(&version), "describing a device"));

  std::uint32_t major = 0, minor = 0, kilohertz = 0, cache = 0, integrated = 0, concurrent = 0, in_place = 0, ecc = 0;
  const std::pair<attribute, std::uint32_t *> wanted[] = {
      {attribute::major, &major},
      {attribute::minor, &minor},
      {attribute::kilohertz, &kilohertz},
      {attribute::cache_bytes, &cache},
      {attribute::error_correction, &ecc},
      {attribute::integrated, &integrated},
      {attribute::concurrent_managed_access, &concurrent},
      {attribute::host_pointer_for_registered_memory, &in_place},
      {attribute::multiprocessors, &info.compute_units},
      {attribute::max_shared_bytes, &info.local_bytes},
      {attribute::max_block_x, &info.max_items[0]},
      {attribute::max_block_y, &info.max_items[1]},
      {attribute::max_block_z, &info.max_items[2]},
  };
  for (const auto &[which, value] : wanted)
    SHEATH_TRY(read(which, *value));

  architecture_ = major * 10 + minor;
  maps_in_place = in_place != 0;
  info.kind = backend::cuda;
  info.type = device_type::gpu;
  info.index = index;
  std::snprintf(info.architecture, sizeof info.architecture, "sm_%u", architecture_);
  std::snprintf(info.driver, sizeof info.driver, "%d.%d", version / 1000, version % 1000 / 10);
  info.vendor = "NVIDIA";
  info.vendor_id = 0x10de;
  info.megahertz = kilohertz / 1000;
  info.local_bytes -= reserved_shared_bytes;
  info.global_bytes = memory;
  info.cache_bytes = cache;
  info.corrects_errors = ecc != 0;
  info.shares_host_memory = integrated != 0;
  info.shared_is_managed = shared_memory_setting == managed || (shared_memory_setting != pinned && concurrent != 0);
  needs_driver_waits = info.shared_is_managed && concurrent == 0;
  return status::success;
}

status gpu::enter() {
  SHEATH_TRY(check_for_loss());
  if (context_.load(std::memory_order_acquire) == nullptr) {
    handle retained = nullptr; // threads that race here all get the same one
    SHEATH_TRY(check(driver.retain_context(&retained, ordinal), "opening the device"));
    context_.store(retained, std::memory_order_release);
  }
  return check_unless_gone(make_current(context_.load(std::memory_order_relaxed)), "opening the device");
}

status gpu::native_context(void *&native) {
  SHEATH_TRY(enter());
  native = context_;
  return status::success;
}

status gpu::open_stream(stream *&opened) {
  SHEATH_TRY(enter());
  handle native = nullptr;
  SHEATH_TRY(check(driver.create_stream(&native, stream_non_blocking), "making a queue"));
  opened = new (take_from_heap(sizeof(gpu_stream))) gpu_stream(*this, native);
  return status::success;
}

status gpu::allocate(allocation &request, std::size_t alignment, void *&block) {
  SHEATH_TRY(enter());
  const std::size_t bytes = request.bytes + allocation_gap + (alignment > driver_alignment ? alignment : 0);
  const result code = request.kind == memory_kind::device ? driver.allocate_device(&block, bytes)
                      : is_managed(request.kind)          ? driver.allocate_managed(&block, bytes, attach_global)
                                                          : driver.allocate_host(&block, bytes, portable_and_mapped);
  SHEATH_TRY(check(code, "allocating memory"));
  request.start = reinterpret_cast<void *>(round_up(address_of(block), std::max<std::size_t>(alignment, 1)));
  return status::success;
}

status gpu::release(memory_kind kind, void *block) {
  SHEATH_TRY(enter());
  const bool on_device = kind == memory_kind::device || is_managed(kind);
  return check_unless_gone(on_device ? driver.free_device(block) : driver.free_host(block), "freeing memory");
}

status gpu::free_memory(std::size_t &bytes) {
  std::size_t total = 0;
  SHEATH_TRY(enter());
  return check(driver.memory_info(&bytes, &total), "measuring free memory");
}

status gpu::settle() {
  SHEATH_TRY(enter());
  return check_unless_gone(driver.wait_for_context(), "running earlier commands");
}

status gpu::pin(const void *start, std::size_t bytes, void *&for_kernels) {
  SHEATH_TRY(enter());
  SHEATH_TRY(pin_pages(address_of(start), bytes));
  for_kernels = const_cast<void *>(start);
  if (maps_in_place)
    return status::success;
  // Each registration has a mapping of its own, and two of them need not be adjacent.
  if (pinned_run(address_of(start), bytes).bytes < bytes || driver.mapped_address(&for_kernels, start, 0) != ok)
    for_kernels = nullptr;
  return status::success;
}

status gpu::unpin(const void *start, std::size_t bytes) {
  SHEATH_TRY(enter());
  return unpin_pages(address_of(start), bytes);
}

/// Small groups spread a small launch over all multiprocessors.
std::uint32_t gpu::preferred_items(std::uint64_t work_items) const {
  return std::clamp<std::uint64_t>(work_items / info.compute_units, 64, 256);
}

status discover(device_list &found) {
  int shared_memory = -1;
  int count = 0;
  SHEATH_TRY(load_driver());
  SHEATH_TRY(check(driver.device_count(&count), "counting devices"));
  if (count <= 0)
    return fail(status::platform, "the NVIDIA driver sees no GPU");
  SHEATH_TRY(read_setting("SHEATH_SHARED_MEMORY", {"pinned", "managed"}, shared_memory));
  for (unsigned index = 0; index < std::min<std::size_t>(count, max_devices); ++index) {
    gpu &each = immortal<all_gpus>().each[index];
    SHEATH_TRY(each.describe(index, shared_memory));
    found.devices[found.count++] = &each;
  }
  return status::success;
}

} // namespace sheath::runtime::cuda
