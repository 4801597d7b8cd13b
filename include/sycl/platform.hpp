// sycl::platform: one for the CPU, one for CUDA and one for each driver of OpenCL, if they have a device.
#pragma once

#include <sycl/device_selector.hpp>

namespace sycl {

class platform {
public:
  platform() : state_(device()) {}

  template <class Selector, detail::when<detail::is_selector<Selector>> = 0>
  explicit platform(const Selector &score) : state_(device(score)) {}

  template <class Handle, detail::when_handle<Handle, _cl_platform_id> = 0>
  explicit platform(const Handle &native) : platform(detail::opencl_objects<Handle>::make(native)) {}
  SHEATH_SYCL_OPENCL_GET

  backend get_backend() const noexcept { return state_.get_backend(); }

  std::vector<device> get_devices(info::device_type type = info::device_type::all) const {
    const auto kind = static_cast<detail::runtime::backend>(get_backend());
    const bool takes_all = type == info::device_type::all || type == info::device_type::automatic;
    std::vector<device> found;
    for (std::size_t index = 0; detail::runtime::device *each = detail::runtime::device_at(kind, index); ++index)
      if (const detail::runtime::device_info &facts = detail::runtime::info_of(*each);
          facts.platform == number() && (takes_all || static_cast<int>(type) == static_cast<int>(facts.type)))
        found.push_back(detail::inside::make<device>(each));
    return found;
  }

  bool has(aspect which) const {
    for (const device &each : get_devices())
      if (!each.has(which))
        return false;
    return true;
  }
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
      for (std::size_t index = 0; detail::runtime::device *each = detail::runtime::device_at(kind, index); ++index)
        if (const platform own(detail::inside::make<device>(each)); found.empty() || found.back() != own)
          found.push_back(own);
    return found;
  }

  friend bool operator==(const platform &a, const platform &b) {
    return a.get_backend() == b.get_backend() && a.number() == b.number();
  }
  friend bool operator!=(const platform &a, const platform &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit platform(const device &any) : state_(any) {}

  unsigned number() const { return detail::runtime::info_of(*detail::inside::state(state_)).platform; }

  device state_; ///< any of its own
};

inline platform device::get_platform() const { return detail::inside::make<platform>(*this); }

} // namespace sycl

SHEATH_SYCL_HASH(sycl::platform, object.get_backend());
