// sycl::kernel_bundle and sycl::device_image. Kernels are compiled ahead of time, and each is an image of its own. So a
// bundle of any state is a choice of kernels and devices, with values for specialization constants.
#pragma once

#include <sycl/kernel_id.hpp>
#include <sycl/specialization_constants.hpp>

#include <algorithm>

namespace sycl {

template <bundle_state State>
class device_image {
public:
  device_image() = delete;

  bool has_kernel(const kernel_id &which) const noexcept { return which == state_; }
  bool has_kernel(const kernel_id &which, const device &on) const noexcept {
    return has_kernel(which) && is_compatible({which}, on);
  }

  friend bool operator==(const device_image &a, const device_image &b) { return a.state_ == b.state_; }
  friend bool operator!=(const device_image &a, const device_image &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit device_image(kernel_id only) : state_(only) {}

  kernel_id state_;
};

namespace detail {

template <class T>
bool same_set(const std::vector<T> &a, const std::vector<T> &b) {
  return std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
}

inline bool runs_on_any(const kernel_id &which, const std::vector<device> &devices) {
  return std::any_of(devices.begin(), devices.end(), [&](const device &on) { return is_compatible({which}, on); });
}

template <bundle_state State>
struct bundle_contents final : shared_state {
  /// `allowed` are the devices from which `wanted` may be chosen.
  bundle_contents(context owner, const std::vector<device> &wanted, const std::vector<device> &allowed)
      : home(std::move(owner)) {
    if (wanted.empty())
      raise(errc::invalid, "a kernel bundle needs a device");
    for (const device &each : wanted) {
      if (!contains(allowed, each))
        raise(errc::invalid, "a device is not one of the context, or of the bundle that it is to be built from");
      add_new(devices, each);
    }
  }

  /// Leaves out a kernel that none of the devices can run.
  void add(const kernel_id &which) {
    if (runs_on_any(which, devices))
      add_new(images, inside::make<device_image<State>>(which));
  }

  template <class Test>
  bool has_trait(const Test &fits) const {
    return std::any_of(images.begin(), images.end(), [&](const device_image<State> &each) {
      return find_trait(*inside::state(inside::state(each)).code, fits) != nullptr;
    });
  }

  context home;
  std::vector<device> devices;
  std::vector<device_image<State>> images;
  constant_values constants;
};

} // namespace detail

template <bundle_state State>
class kernel_bundle {
public:
  using device_image_iterator = const device_image<State> *;

  kernel_bundle() = delete;

  bool empty() const noexcept { return state_->images.empty(); }
  backend get_backend() const noexcept { return state_->home.get_backend(); }
  context get_context() const noexcept { return state_->home; }
  std::vector<device> get_devices() const noexcept { return state_->devices; }
  device_image_iterator begin() const { return state_->images.data(); }
  device_image_iterator end() const { return begin() + state_->images.size(); }

  bool has_kernel(const kernel_id &which) const noexcept {
    return detail::contains(state_->images, detail::inside::make<device_image<State>>(which));
  }
  bool has_kernel(const kernel_id &which, const device &on) const noexcept {
    return has_kernel(which) && detail::contains(state_->devices, on) && is_compatible({which}, on);
  }
  template <class Name>
  bool has_kernel() const noexcept {
    return has_kernel(get_kernel_id<Name>());
  }
  template <class Name>
  bool has_kernel(const device &on) const noexcept {
    return has_kernel(get_kernel_id<Name>(), on);
  }

  std::vector<kernel_id> get_kernel_ids() const {
    std::vector<kernel_id> all;
    all.reserve(state_->images.size());
    for (const device_image<State> &each : *this)
      all.push_back(detail::inside::state(each));
    return all;
  }

  template <class Kernel = kernel, bundle_state S = State, detail::when<S == bundle_state::executable> = 0>
  Kernel get_kernel(const kernel_id &which) const {
    if (!has_kernel(which))
      detail::raise(errc::invalid, "the bundle does not hold this kernel");
    return detail::inside::make<Kernel>(which, *this);
  }
  template <class Name, bundle_state S = State, detail::when<S == bundle_state::executable> = 0>
  auto get_kernel() const {
    return get_kernel(get_kernel_id<Name>());
  }

  bool native_specialization_constant() const noexcept { return false; }
  bool contains_specialization_constants() const noexcept {
    return state_->has_trait([](const detail::trait &each) { return each.kind == detail::trait_kind::constant; });
  }
  template <auto &Id>
  bool has_specialization_constant() const noexcept {
    return state_->has_trait([](const detail::trait &each) { return each == detail::constant<Id>::use; });
  }
  template <auto &Id, bundle_state S = State, detail::when<S == bundle_state::input> = 0>
  void set_specialization_constant(const typename detail::constant<Id>::type &value) {
    const detail::header_lock lock;
    state_->constants.set(detail::constant<Id>::key, &value, sizeof value);
  }
  template <auto &Id>
  auto get_specialization_constant() const {
    const detail::header_lock lock;
    return detail::constant<Id>::read(state_->constants.words.data());
  }

  friend bool operator==(const kernel_bundle &a, const kernel_bundle &b) {
    return a.state_->home == b.state_->home && detail::same_set(a.state_->devices, b.state_->devices) &&
           detail::same_set(a.state_->images, b.state_->images);
  }
  friend bool operator!=(const kernel_bundle &a, const kernel_bundle &b) { return !(a == b); }

private:
  friend detail::inside;
  kernel_bundle(const context &home, const std::vector<device> &wanted, const std::vector<device> &allowed)
      : state_(new detail::bundle_contents<State>(home, wanted, allowed)) {}

  detail::counted<detail::bundle_contents<State>> state_;
};

namespace detail {

/// Lets a command group launch only the kernels of a bundle.
template <class Bundle>
struct bundle_in_use final : submit_hook {
  explicit bundle_in_use(Bundle used) : bundle(std::move(used)) {}

  bool admits(const runtime::kernel &which, const device &on) const override {
    return bundle.has_kernel(inside::make<kernel_id>(kernel_place{which.code, which.image}), on);
  }

  Bundle bundle;
};

} // namespace detail

template <bundle_state State>
void handler::use_kernel_bundle(const kernel_bundle<State> &bundle) {
  static_assert(State == bundle_state::executable, "only an executable bundle can be launched; pass it to sycl::build");
  for (const detail::queue_state *each : {&state_.to, state_.secondary})
    if (each != nullptr && bundle.get_context() != each->home)
      detail::raise(errc::invalid, "the bundle belongs to another context than the queue");
  detail::constant_table::of(state_).bind(detail::inside::state(bundle)->constants);
  state_.add(new detail::bundle_in_use<kernel_bundle<State>>(bundle));
}

} // namespace sycl

// NOLINTBEGIN(bugprone-std-namespace-modification): specialisations for types of ours
template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>> {
  std::size_t operator()(const sycl::device_image<State> &object) const noexcept {
    return std::hash<sycl::kernel_id>()(sycl::detail::inside::state(object));
  }
};

template <sycl::bundle_state State>
struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State> &object) const noexcept {
    std::size_t sum = std::hash<sycl::context>()(object.get_context());
    for (const sycl::device_image<State> &each : object)
      sum += std::hash<sycl::device_image<State>>()(each);
    return sum;
  }
};
// NOLINTEND(bugprone-std-namespace-modification)
