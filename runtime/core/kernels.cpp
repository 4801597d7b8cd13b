// Finding kernels, and fitting their launches to a device.
#include "core/device.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>

namespace sheath::runtime {
namespace {

constexpr std::uint64_t max_groups = 0x7fff'ffff; // along one axis

/// The CPU's widest code takes rows that are a multiple of 64, and idle lanes cost less than narrower code would.
std::size_t gang_for(std::size_t row) { return row > 256 ? 64 : row > 64 ? 32 : row > 8 ? 16 : 1; }

void choose_items(const device &on, std::uint32_t max_items, const std::size_t *global, std::size_t *items) {
  std::uint64_t total = 1;
  for (int axis = 0; axis < 3; ++axis)
    if (__builtin_mul_overflow(total, global[axis], &total))
      total = UINT64_MAX;
  std::size_t left = std::bit_floor(std::min(max_items, on.preferred_items(total)));
  for (int axis = 0; axis < 3; ++axis) {
    // Equal groups waste fewer work-items than full ones and a remainder.
    const std::size_t most = std::min<std::size_t>(left, on.info.max_items[axis]);
    const std::size_t even = divide_up(global[axis], divide_up(global[axis], most));
    const std::size_t multiple = even < global[axis] ? abi::sub_group_size : 1;
    const bool is_cpu_row = axis == 0 && on.info.kind == backend::cpu;
    items[axis] = std::min(most, round_up(even, is_cpu_row ? std::max(multiple, gang_for(even)) : multiple));
    left /= items[axis];
  }
}

status check_items(const device &on, const char *name, std::uint32_t max_items, const std::size_t *global,
                   const std::size_t *items) {
  for (int axis = 0; axis < 3; ++axis) {
    if (items[axis] == 0 || global[axis] % items[axis] != 0)
      return fail(status::nd_range, "kernel %s: the global size %zu is not a multiple of the group size %zu", name,
                  global[axis], items[axis]);
    if (items[axis] > on.info.max_items[axis])
      return fail(status::nd_range, "kernel %s: a group is %zu work-items long in %c, but %s allows %u", name,
                  items[axis], "xyz"[axis], on.info.name, on.info.max_items[axis]);
  }
  if (const std::size_t total = items[0] * items[1] * items[2]; total > max_items)
    return fail(status::nd_range, "kernel %s: a group has %zu work-items, but %s allows %u", name, total, on.info.name,
                max_items);
  return status::success;
}

} // namespace

status find_kernel(kernel &found, abi::image &image, const char *name) noexcept {
  if (std::atomic_ref(found.code).load(std::memory_order_acquire) != nullptr)
    return status::success;
  if (image.abi_version != abi::version)
    return fail(status::build, "an object file is from another version of sheath++; build it again");

  static std::mutex first_use;
  const std::scoped_lock lock(first_use);
  if (found.code != nullptr)
    return status::success;
  for (const abi::kernel &each : kernels_of(image)) {
    if (std::strcmp(each.name, name) == 0) {
      found.image = &image;
      std::atomic_ref(found.code).store(&each, std::memory_order_release);
      return status::success;
    }
  }
  return fail(status::kernel_not_supported,
              "kernel %s was not compiled for any device; is it hidden from the device compiler by a macro?", name);
}

status load_kernel(device &on, kernel &which, std::uint32_t &max_items) noexcept { return on.load(which, max_items); }

status shape_launch(device &on, kernel &which, const std::size_t *global, const std::size_t *local,
                    std::size_t local_bytes, abi::geometry &shape) noexcept {
  const char *name = which.code->source_name;
  std::uint32_t max_items = 0;
  SHEATH_TRY(on.load(which, max_items));
  if (local_bytes > on.info.local_bytes)
    return fail(status::memory_allocation, "kernel %s: it needs %zu bytes of local memory, but %s has %u", name,
                local_bytes, on.info.name, on.info.local_bytes);

  std::size_t chosen[3];
  if (local != nullptr)
    SHEATH_TRY(check_items(on, name, max_items, global, local));
  else
    choose_items(on, max_items, global, chosen);
  const std::size_t *items = local != nullptr ? local : chosen;

  std::int64_t all_groups = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t groups = divide_up(global[axis], items[axis]);
    if (groups > max_groups || __builtin_mul_overflow(all_groups, groups, &all_groups))
      return fail(status::nd_range, "kernel %s: %lu groups in %c are too many", name, groups, "xyz"[axis]);
    shape.groups[axis] = static_cast<std::uint32_t>(groups);
    shape.items[axis] = static_cast<std::uint32_t>(items[axis]);
  }
  return status::success;
}

} // namespace sheath::runtime
