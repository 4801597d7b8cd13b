// sycl::context. All contexts of a device share its memory; they differ in their handlers and their pointer queries.
#pragma once

#include <sycl/exception_list.hpp>
#include <sycl/platform.hpp>
#include <sycl/properties.hpp>

#define SYCL_KHR_DEFAULT_CONTEXT 1

namespace sycl {
namespace detail {

template <class T>
bool contains(const std::vector<T> &all, const T &wanted) {
  for (const T &each : all)
    if (each == wanted)
      return true;
  return false;
}

template <class T>
void add_new(std::vector<T> &all, const T &one) {
  if (!contains(all, one))
    all.push_back(one);
}

struct context_state final : shared_state {
  context_state(std::vector<device> members, async_handler on_error, property_list given)
      : devices(std::move(members)), handler(std::move(on_error)), properties(std::move(given)) {}

  bool contains(const device &wanted) const { return detail::contains(devices, wanted); }

  std::vector<device> devices;
  async_handler handler;
  property_list properties;
};

} // namespace detail

class context {
public:
  explicit context(const property_list &properties = {}) : context(device(), properties) {}
  explicit context(async_handler handler, const property_list &properties = {})
      : context(device(), std::move(handler), properties) {}
  explicit context(const device &only, const property_list &properties = {}) : context(only, {}, properties) {}
  explicit context(const device &only, async_handler handler, const property_list &properties = {})
      : context(std::vector<device>{only}, std::move(handler), properties) {}
  explicit context(const platform &whole, const property_list &properties = {}) : context(whole, {}, properties) {}
  explicit context(const platform &whole, async_handler handler, const property_list &properties = {})
      : context(whole.get_devices(), std::move(handler), properties) {}
  explicit context(const std::vector<device> &devices, const property_list &properties = {})
      : context(devices, {}, properties) {}

  explicit context(const std::vector<device> &devices, async_handler handler, const property_list &properties = {})
      : state_(new detail::context_state(devices, std::move(handler), properties)) {
    if (devices.empty())
      detail::raise(errc::invalid, "a context needs a device");
    for (const device &each : devices)
      if (each.get_backend() != get_backend())
        detail::raise(errc::invalid, "the devices of a context must belong to one platform");
  }

  backend get_backend() const noexcept { return state_->devices.front().get_backend(); }
  bool is_host() const { return false; }
  platform get_platform() const { return state_->devices.front().get_platform(); }
  std::vector<device> get_devices() const { return state_->devices; }

  template <class Descriptor>
  typename Descriptor::return_type get_info() const {
    return Descriptor::of(*this);
  }
  SHEATH_SYCL_BACKEND_INFO
  SHEATH_SYCL_PROPERTY_MEMBERS(state_->properties)

  friend bool operator==(const context &a, const context &b) { return a.state_.get() == b.state_.get(); }
  friend bool operator!=(const context &a, const context &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit context(detail::shared_state *state) : state_(static_cast<detail::context_state *>(state)) {}

  detail::counted<detail::context_state> state_;
};

inline context platform::khr_get_default_context() const {
  if (state_ == backend::ext_sheath_cpu) {
    [[clang::no_destroy]] static const context for_cpu(*this);
    return for_cpu;
  }
  [[clang::no_destroy]] static const context for_cuda(*this);
  return for_cuda;
}

inline context exception::get_context() const {
  if (!has_context())
    detail::raise(errc::invalid, "this exception has no context");
  return detail::inside::make<context>(context_.get());
}

} // namespace sycl

SHEATH_SYCL_HASH(sycl::context, sycl::detail::inside::state(object).get());
