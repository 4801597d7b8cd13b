// Kernels as objects. They are compiled ahead of time, so every bundle is executable, and serves to ask about them.
#pragma once

#include <sycl/detail/kernels.hpp>
#include <sycl/info.hpp>

namespace sycl {

enum class bundle_state { input, object, executable };

class kernel_id {
public:
  kernel_id() = delete;
  const char *get_name() const noexcept { return state_->code->source_name; }

  friend bool operator==(const kernel_id &a, const kernel_id &b) { return a.state_->code == b.state_->code; }
  friend bool operator!=(const kernel_id &a, const kernel_id &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit kernel_id(detail::runtime::kernel *state) : state_(state) {}

  detail::runtime::kernel *state_;
};

/// The kernel must be in the same source file.
template <class Name>
kernel_id get_kernel_id() {
  static detail::runtime::kernel found;
#ifndef __SYCL_DEVICE_ONLY__
  if (detail::runtime::find_kernel(found, __sheath_image, __builtin_sycl_unique_stable_name(Name)) !=
      sheath::status_code::success)
    detail::raise(errc::runtime, "this source file has no kernel with that name");
#endif
  return detail::inside::make<kernel_id>(&found);
}

namespace detail {

/// Zero if the kernel cannot run on the device.
inline std::uint32_t largest_group(const kernel_id &which, const device &on) {
  std::uint32_t items = 0;
  const sheath::status_code outcome = runtime::load_kernel(*inside::state(on), *inside::state(which), items);
  if (outcome != sheath::status_code::kernel_not_supported)
    check(outcome);
  return items;
}

} // namespace detail

inline bool is_compatible(const std::vector<kernel_id> &kernels, const device &on) {
  for (const kernel_id &each : kernels)
    if (detail::largest_group(each, on) == 0)
      return false;
  return true;
}

template <class Name>
bool is_compatible(const device &on) {
  return is_compatible({get_kernel_id<Name>()}, on);
}

namespace info::kernel_device_specific {
// Here `it` is the size of the kernel's largest group.
SHEATH_SYCL_INFO(work_group_size, std::size_t, it);
SHEATH_SYCL_INFO(preferred_work_group_size_multiple, std::size_t, sheath::abi::sub_group_size);
SHEATH_SYCL_INFO(max_num_sub_groups, std::uint32_t, it / sheath::abi::sub_group_size);
SHEATH_SYCL_INFO(max_sub_group_size, std::uint32_t, sheath::abi::sub_group_size);
} // namespace info::kernel_device_specific

class kernel {
public:
  kernel() = delete;

  backend get_backend() const noexcept { return home_.get_backend(); }
  context get_context() const { return home_; }

  template <class Descriptor>
  typename Descriptor::return_type get_info(const device &on) const {
    if (!detail::inside::state(home_)->contains(on) || !is_compatible({id_}, on))
      detail::raise(errc::invalid, "the kernel is not for this device");
    return Descriptor::of(detail::largest_group(id_, on));
  }

  friend bool operator==(const kernel &a, const kernel &b) { return a.id_ == b.id_ && a.home_ == b.home_; }
  friend bool operator!=(const kernel &a, const kernel &b) { return !(a == b); }

private:
  friend detail::inside;
  kernel(kernel_id which, context home) : id_(which), home_(std::move(home)) {}

  kernel_id id_;
  context home_;
};

/// A bundle may hold more kernels than were asked for. This one holds all that its devices can run.
template <bundle_state State>
class kernel_bundle {
public:
  kernel_bundle() = delete;

  backend get_backend() const noexcept { return home_.get_backend(); }
  context get_context() const noexcept { return home_; }
  std::vector<device> get_devices() const noexcept { return devices_; }
  bool native_specialization_constant() const noexcept { return false; }

  bool has_kernel(const kernel_id &which, const device &on) const {
    return detail::contains(devices_, on) && is_compatible({which}, on);
  }
  bool has_kernel(const kernel_id &which) const {
    bool found = false;
    for (const device &each : devices_)
      found = found || has_kernel(which, each);
    return found;
  }
  template <class Name, class... Device>
  bool has_kernel(const Device &...on) const {
    return has_kernel(get_kernel_id<Name>(), on...);
  }

  kernel get_kernel(const kernel_id &which) const {
    if (!has_kernel(which))
      detail::raise(errc::invalid, "the kernel was not built for any device of this bundle");
    return detail::inside::make<kernel>(which, home_);
  }
  template <class Name>
  kernel get_kernel() const {
    return get_kernel(get_kernel_id<Name>());
  }

private:
  friend detail::inside;
  kernel_bundle(context home, std::vector<device> devices) : home_(std::move(home)), devices_(std::move(devices)) {
    for (const device &each : devices_)
      if (!detail::inside::state(home_)->contains(each))
        detail::raise(errc::invalid, "a bundle's devices must belong to its context");
    if (devices_.empty())
      detail::raise(errc::invalid, "a bundle needs a device");
  }

  context home_;
  std::vector<device> devices_;
};

template <bundle_state State>
bool has_kernel_bundle(const context &home, const std::vector<device> &devices,
                       const std::vector<kernel_id> &kernels = {}) {
  const auto all = detail::inside::make<kernel_bundle<State>>(home, devices);
  bool found = State == bundle_state::executable;
  for (const kernel_id &each : kernels)
    found = found && all.has_kernel(each);
  return found;
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &home, const std::vector<device> &devices,
                                       const std::vector<kernel_id> &kernels = {}) {
  if (!has_kernel_bundle<State>(home, devices, kernels))
    detail::raise(errc::invalid, "there are only executable bundles, of kernels that were built for their devices");
  return detail::inside::make<kernel_bundle<State>>(home, devices);
}

#define SHEATH_BUNDLE_FORMS(name)                                                                                      \
  template <bundle_state State>                                                                                        \
  auto name(const context &home, const std::vector<kernel_id> &kernels = {}) {                                         \
    return name<State>(home, home.get_devices(), kernels);                                                             \
  }                                                                                                                    \
  template <class Name, bundle_state State>                                                                            \
  auto name(const context &home, const std::vector<device> &devices) {                                                 \
    return name<State>(home, devices, {get_kernel_id<Name>()});                                                        \
  }                                                                                                                    \
  template <class Name, bundle_state State>                                                                            \
  auto name(const context &home) {                                                                                     \
    return name<Name, State>(home, home.get_devices());                                                                \
  }
SHEATH_BUNDLE_FORMS(has_kernel_bundle)
SHEATH_BUNDLE_FORMS(get_kernel_bundle)
#undef SHEATH_BUNDLE_FORMS

} // namespace sycl

SHEATH_SYCL_HASH(sycl::kernel_id, sycl::detail::inside::state(object)->code);
