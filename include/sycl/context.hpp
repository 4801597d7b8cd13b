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

  /// The context's own copy of a device, whose memory and queues are in the right `cl_context`. Null if it has none.
  const device *find(const device &wanted) const {
    for (const device &each : devices)
      if (each == wanted)
        return &each;
    return nullptr;
  }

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
      if (each.get_platform() != get_platform())
        detail::raise(errc::invalid, "the devices of a context must belong to one platform");
  }

  template <class Handle, detail::when_handle<Handle, _cl_context> = 0>
  context(const Handle &native, const async_handler &handler = {})
      : context(detail::opencl_objects<Handle>::make(native, handler)) {}
  SHEATH_SYCL_OPENCL_GET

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

namespace detail {

/// The one context that stands for all devices of a platform, or of a program's `cl_context`.
inline context default_context_of(const std::vector<device> &devices) {
  struct kept {
    context made;
    const kept *next;
  };
  static const kept *all = nullptr;
  const header_lock lock;
  for (const kept *each = all; each != nullptr; each = each->next)
    if (inside::state(inside::state(each->made)->devices.front()) == inside::state(devices.front()))
      return each->made;
  return (all = new kept{context(devices), all})->made;
}

} // namespace detail

inline context platform::khr_get_default_context() const { return detail::default_context_of(get_devices()); }

inline context exception::get_context() const {
  if (!has_context())
    detail::raise(errc::invalid, "this exception has no context");
  return detail::inside::make<context>(context_.get());
}

} // namespace sycl

SHEATH_SYCL_HASH(sycl::context, sycl::detail::inside::state(object).get());
