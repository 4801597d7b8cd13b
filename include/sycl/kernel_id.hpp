// sycl::kernel_id, and finding the kernels of a program. Each shared library sees its own.
#pragma once

#include <sycl/context.hpp>
#include <sycl/detail/kernels.hpp>
#include <sycl/kernel_attributes.hpp>

#include <string_view>

namespace sycl {
namespace detail {

struct kernel_place {
  const sheath::abi::kernel *code;
  sheath::abi::image *image;

  /// Each file that launches a kernel has a copy of it. Equal names mean one kernel, unless their linkage is internal.
  bool operator==(const kernel_place &other) const {
    const std::string_view name = code->name;
    return code == other.code ||
           (name == other.code->name && name.find("_GLOBAL__N_") == name.npos && name.find("ZL") == name.npos);
  }

  /// Zero if the kernel cannot run on the device.
  std::uint32_t largest_group(const device &on) const {
    runtime::kernel loaded{};
    loaded.code = code;
    loaded.image = image;
    std::uint32_t items = 0;
    if (why_unfit(*code, on) != nullptr)
      return 0;
    const sheath::status_code outcome = runtime::load_kernel(*inside::state(on), loaded, items);
    if (outcome == sheath::status_code::kernel_not_supported)
      return 0;
    check(outcome);
    return items;
  }
};

} // namespace detail

class kernel_id {
public:
  kernel_id() = delete;
  const char *get_name() const noexcept { return state_.code->source_name; }

  friend bool operator==(const kernel_id &a, const kernel_id &b) { return a.state_ == b.state_; }
  friend bool operator!=(const kernel_id &a, const kernel_id &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit kernel_id(detail::kernel_place state) : state_(state) {}

  detail::kernel_place state_;
};

namespace detail {

/// The kernel of an image whose name is `name`, or starts with `unnamed_start`.
inline const sheath::abi::kernel *find_named(const sheath::abi::image &image, std::string_view name,
                                             std::string_view unnamed_start) {
  const sheath::abi::kernel *unnamed_one = nullptr;
  for (const sheath::abi::kernel *each = image.kernels; each != image.kernels + image.kernel_count; ++each) {
    if (each->name == name)
      return each;
    if (std::string_view(each->name).substr(0, unnamed_start.size()) == unnamed_start)
      unnamed_one = each;
  }
  return unnamed_one;
}

/// `unnamed` is the name of `unnamed_kernel<Name, void>`. The asking file's own kernels come first.
[[gnu::visibility("hidden")]] inline kernel_id find_id(sheath::abi::image &own, const char *name,
                                                       std::string_view unnamed) {
  unnamed.remove_suffix(std::string_view("vEE").size());
  if (const sheath::abi::kernel *found = find_named(own, name, unnamed))
    return inside::make<kernel_id>(kernel_place{found, &own});
  for (sheath::abi::image **image = __start_sheath_images; image != __stop_sheath_images; ++image)
    if (const sheath::abi::kernel *found = find_named(**image, name, unnamed))
      return inside::make<kernel_id>(kernel_place{found, *image});
  raise(errc::runtime, "the program has no kernel with this name");
}

} // namespace detail

/// `Name` is the one that a kernel was launched with, or else the type of its function object.
template <class Name>
kernel_id get_kernel_id() {
  using unnamed = detail::unnamed_kernel<Name, void>;
  return detail::find_id(__sheath_image, __builtin_sycl_unique_stable_name(Name),
                         __builtin_sycl_unique_stable_name(unnamed));
}

[[gnu::visibility("hidden")]] inline std::vector<kernel_id> get_kernel_ids() {
  std::vector<kernel_id> all;
  for (sheath::abi::image **image = __start_sheath_images; image != __stop_sheath_images; ++image)
    for (std::uint32_t i = 0; i < (*image)->kernel_count; ++i)
      detail::add_new(all, detail::inside::make<kernel_id>(detail::kernel_place{&(*image)->kernels[i], *image}));
  return all;
}

inline bool is_compatible(const std::vector<kernel_id> &kernels, const device &on) {
  for (const kernel_id &each : kernels)
    if (detail::inside::state(each).largest_group(on) == 0)
      return false;
  return true;
}

template <class Name>
bool is_compatible(const device &on) {
  return is_compatible({get_kernel_id<Name>()}, on);
}

} // namespace sycl

SHEATH_SYCL_HASH(sycl::kernel_id, std::hash<std::string_view>()(sycl::detail::inside::state(object).code->name));
