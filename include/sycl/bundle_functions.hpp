// Getting kernel bundles, and making one from others. Every function is a template, so that it costs nothing to compile
// until it is used.
#pragma once

#include <sycl/kernel_bundle.hpp>

namespace sycl {
namespace detail {

template <bundle_state State>
kernel_bundle<State> empty_bundle(const context &home, const std::vector<device> &devices) {
  return inside::make<kernel_bundle<State>>(home, devices, home.get_devices());
}

/// The devices that all of the bundles have. They must share their context.
template <bundle_state State>
std::vector<device> common_devices(const std::vector<kernel_bundle<State>> &parts) {
  if (parts.empty())
    raise(errc::invalid, "there must be at least one kernel bundle");
  std::vector<device> common = parts.front().get_devices();
  for (const kernel_bundle<State> &part : parts) {
    if (part.get_context() != parts.front().get_context())
      raise(errc::invalid, "the kernel bundles belong to different contexts");
    const auto is_missing = [&](const device &each) { return !contains(inside::state(part)->devices, each); };
    common.erase(std::remove_if(common.begin(), common.end(), is_missing), common.end());
  }
  return common;
}

template <bundle_state To, bundle_state From>
kernel_bundle<To> merge(const std::vector<kernel_bundle<From>> &parts, const std::vector<device> &devices) {
  const std::vector<device> allowed = common_devices(parts);
  auto merged = inside::make<kernel_bundle<To>>(parts.front().get_context(), devices, allowed);
  for (const kernel_bundle<From> &part : parts) {
    for (const kernel_id &each : part.get_kernel_ids())
      inside::state(merged)->add(each);
    const header_lock lock;
    inside::state(merged)->constants.set_all(inside::state(part)->constants);
  }
  return merged;
}

template <class Selector, bundle_state State>
using when_image_selector = when<std::is_invocable_r_v<bool, Selector &, const device_image<State> &>>;

} // namespace detail

template <bundle_state State, class Selector, detail::when_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &home, const std::vector<device> &devices, Selector accepts) {
  kernel_bundle<State> chosen = detail::empty_bundle<State>(home, devices);
  for (const kernel_id &each : get_kernel_ids())
    if (const auto image = detail::inside::make<device_image<State>>(each);
        detail::runs_on_any(each, devices) && accepts(image))
      detail::inside::state(chosen)->add(each);
  return chosen;
}

template <bundle_state State, class Selector, detail::when_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &home, Selector accepts) {
  return get_kernel_bundle<State>(home, home.get_devices(), std::move(accepts));
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &home, const std::vector<device> &devices) {
  return get_kernel_bundle<State>(home, devices, [](const device_image<State> &) { return true; });
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &home, const std::vector<device> &devices,
                                       const std::vector<kernel_id> &kernels) {
  kernel_bundle<State> chosen = detail::empty_bundle<State>(home, devices);
  for (const kernel_id &each : kernels) {
    detail::inside::state(chosen)->add(each);
    if (!chosen.has_kernel(each))
      detail::raise(errc::invalid, "a kernel is compatible with none of the bundle's devices");
  }
  return chosen;
}

template <bundle_state State>
bool has_kernel_bundle(const context &home, const std::vector<device> &devices) {
  return !get_kernel_bundle<State>(home, devices).empty();
}

template <bundle_state State>
bool has_kernel_bundle(const context &home, const std::vector<device> &devices, const std::vector<kernel_id> &kernels) {
  const std::vector<device> valid = detail::empty_bundle<State>(home, devices).get_devices();
  return std::all_of(kernels.begin(), kernels.end(),
                     [&](const kernel_id &each) { return detail::runs_on_any(each, valid); });
}

#define SHEATH_BUNDLE_FORMS(name)                                                                                      \
  template <bundle_state State>                                                                                        \
  auto name(const context &home) {                                                                                     \
    return name<State>(home, home.get_devices());                                                                      \
  }                                                                                                                    \
  template <bundle_state State>                                                                                        \
  auto name(const context &home, const std::vector<kernel_id> &kernels) {                                              \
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

template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &parts) {
  const std::vector<device> common = detail::common_devices(parts);
  for (const kernel_bundle<State> &part : parts)
    if (part.get_devices().size() != common.size())
      detail::raise(errc::invalid, "kernel bundles can be joined only if they have the same devices");
  return detail::merge<State>(parts, common);
}

// The step from one state to the next, for the given devices or for all.
#define SHEATH_BUNDLE_STEP(name, from, to)                                                                             \
  template <bundle_state To = bundle_state::to, bundle_state From = bundle_state::from>                                \
  kernel_bundle<To> name(const detail::given_t<kernel_bundle<From>> &source, const std::vector<device> &devices,       \
                         const property_list & = {}) {                                                                 \
    return detail::merge<To, From>({source}, devices);                                                                 \
  }                                                                                                                    \
  template <bundle_state To = bundle_state::to, bundle_state From = bundle_state::from>                                \
  kernel_bundle<To> name(const detail::given_t<kernel_bundle<From>> &source, const property_list & = {}) {             \
    return detail::merge<To, From>({source}, source.get_devices());                                                    \
  }
SHEATH_BUNDLE_STEP(compile, input, object)
SHEATH_BUNDLE_STEP(link, object, executable)
SHEATH_BUNDLE_STEP(build, input, executable)
#undef SHEATH_BUNDLE_STEP

template <bundle_state To = bundle_state::executable, bundle_state From = bundle_state::object>
kernel_bundle<To> link(const detail::given_t<std::vector<kernel_bundle<From>>> &parts,
                       const std::vector<device> &devices, const property_list & = {}) {
  return detail::merge<To>(parts, devices);
}

template <bundle_state To = bundle_state::executable, bundle_state From = bundle_state::object>
kernel_bundle<To> link(const detail::given_t<std::vector<kernel_bundle<From>>> &parts, const property_list & = {}) {
  return detail::merge<To>(parts, detail::common_devices(parts));
}

} // namespace sycl
