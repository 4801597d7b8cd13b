// sycl::platform: one for each back end that has a device.
#pragma once

#include <sycl/device_selector.hpp>

namespace sycl {

class platform {
public:
  platform() : state_(device().get_backend()) {}

  template <class Selector, detail::when<detail::is_selector<Selector>> = 0>
  explicit platform(const Selector &score) : state_(device(score).get_backend()) {}

  backend get_backend() const noexcept { return state_; }

  std::vector<device> get_devices(info::device_type type = info::device_type::all) const {
    const info::device_type own = state_ == backend::ext_sheath_cpu ? info::device_type::cpu : info::device_type::gpu;
    if (type != own && type != info::device_type::all && type != info::device_type::automatic)
      return {};
    return device::get_devices(own);
  }

  bool has(aspect which) const { return detail::has_aspect(static_cast<detail::runtime::backend>(state_), which); }
  bool is_host() const { return false; }
  bool has_extension(const std::string & /*name*/) const { return false; }

  template <class Descriptor>
  typename Descriptor::return_type get_info() const {
    return Descriptor::of(*this);
  }
  SHEATH_SYCL_BACKEND_INFO

  /// The context of queues that are constructed without one.
  context khr_get_default_context() const;

  static std::vector<platform> get_platforms() {
    std::vector<platform> found;
    for (const detail::runtime::backend kind : detail::runtime::backends)
      if (detail::runtime::why_absent(kind) == nullptr)
        found.push_back(platform(static_cast<backend>(kind)));
    return found;
  }

  friend bool operator==(const platform &a, const platform &b) { return a.state_ == b.state_; }
  friend bool operator!=(const platform &a, const platform &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit platform(backend kind) : state_(kind) {}

  backend state_;
};

inline platform device::get_platform() const { return detail::inside::make<platform>(get_backend()); }

} // namespace sycl

SHEATH_SYCL_HASH(sycl::platform, object.get_backend());
