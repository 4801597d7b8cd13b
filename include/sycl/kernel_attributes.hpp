// What the kernel attributes mean. For each attribute, the device compiler calls the function of the same name.
#pragma once

#include <sheath/abi/launch.hpp>
#include <sycl/device.hpp>

namespace sycl::detail {

using sheath::abi::trait;
using sheath::abi::trait_kind;

constexpr trait reqd_work_group_size(std::size_t first, std::size_t second = 0, std::size_t third = 0) {
  return {trait_kind::group_size, first, second, third};
}
constexpr trait work_group_size_hint(std::size_t first, std::size_t second = 0, std::size_t third = 0) {
  return {trait_kind::group_size_hint, first, second, third};
}
constexpr trait reqd_sub_group_size(std::uint32_t size) { return {trait_kind::sub_group_size, size}; }

template <class... Aspects, when<(std::is_same_v<Aspects, aspect> && ...)> = 0>
constexpr trait device_has(Aspects... wanted) {
  return {trait_kind::aspects, (0ULL | ... | (1ULL << static_cast<int>(wanted)))};
}

/// A kernel's first trait for which `fits` holds, or null.
template <class Test>
const trait *find_trait(const sheath::abi::kernel &code, const Test &fits) {
  for (const trait *each = code.traits; each != nullptr && each->kind != trait_kind::end; ++each)
    if (fits(*each))
      return each;
  return nullptr;
}

/// The extent of a `group_size` along an axis, of which 0 is the fastest.
inline std::uint64_t along(const trait &size, int axis) {
  const std::uint64_t extents[] = {1, 1, size.first, size.second, size.third};
  return extents[(size.third != 0 ? 4 : size.second != 0 ? 3 : 2) - axis];
}

inline bool is_required_group(const trait &size, const std::size_t *items) {
  return along(size, 0) == items[0] && along(size, 1) == items[1] && along(size, 2) == items[2];
}

inline bool allows_group(const runtime::device_info &on, const trait &size) {
  for (int axis = 0; axis < 3; ++axis)
    if (along(size, axis) > on.max_items[axis])
      return false;
  return along(size, 0) * along(size, 1) * along(size, 2) <= on.max_group_size;
}

inline bool has_aspects(const device &on, std::uint64_t wanted) {
  for (; wanted != 0; wanted &= wanted - 1)
    if (!on.has(static_cast<aspect>(__builtin_ctzll(wanted))))
      return false;
  return true;
}

/// Why a kernel's attributes rule a device out, or null.
inline const char *why_unfit(const sheath::abi::kernel &code, const device &on) {
  const char *why = nullptr;
  find_trait(code, [&](const trait &each) {
    if (each.kind == trait_kind::group_size && !allows_group(runtime::info_of(*inside::state(on)), each))
      why = "its reqd_work_group_size is too large for the device";
    else if (each.kind == trait_kind::sub_group_size && each.first != sheath::abi::sub_group_size)
      why = "its reqd_sub_group_size is not 32, the only size that the device has";
    else if (each.kind == trait_kind::aspects && !has_aspects(on, each.first))
      why = "the device lacks an aspect that device_has asks for";
    return why != nullptr;
  });
  return why;
}

} // namespace sycl::detail
