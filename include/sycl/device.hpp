// sycl::device, and choosing one.
#pragma once

#include <sycl/backend_traits.hpp>

#include <cstdlib>
#include <cstring>

namespace sycl {

namespace info {
enum class partition_property { no_partition, partition_equally, partition_by_counts, partition_by_affinity_domain };
enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};
} // namespace info

namespace detail {

template <class T>
inline constexpr bool is_selector =
    std::conjunction_v<std::negation<std::is_same<T, device>>, std::is_invocable_r<int, const T &, const device &>>;

struct select_default;
struct select_aspects;
/// The base of a selector that scores all devices which it accepts alike.
struct select_first {};

} // namespace detail

class device {
public:
  device() { detail::check(detail::runtime::default_device(state_)); }

  template <class Selector, detail::when<detail::is_selector<Selector>> = 0>
  explicit device(const Selector &score) {
    if constexpr (std::is_base_of_v<detail::select_default, Selector>)
      *this = device();
    else if constexpr (std::is_base_of_v<detail::select_first, Selector>)
      choose_first(score);
    else
      choose_best(score);
    if (state_ == nullptr)
      none_accepted();
  }

  template <class Handle, detail::when_handle<Handle, _cl_device_id> = 0>
  explicit device(const Handle &native) : device(detail::opencl_objects<Handle>::make(native)) {}
  SHEATH_SYCL_OPENCL_GET

  backend get_backend() const noexcept { return static_cast<backend>(facts().kind); }
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool is_host() const { return false; }
  bool has(aspect which) const { return detail::has_aspect(facts(), which); }
  bool has_extension(const std::string & /*name*/) const { return false; }
  platform get_platform() const;

  template <class Descriptor>
  typename Descriptor::return_type get_info() const {
    return Descriptor::of(*this, facts());
  }
  SHEATH_SYCL_BACKEND_INFO

  template <info::partition_property How, class Argument>
  std::vector<device> create_sub_devices(const Argument & /*how*/) const {
    detail::raise(errc::feature_not_supported, "devices cannot be partitioned");
  }

  static std::vector<device> get_devices(info::device_type type = info::device_type::all) {
    if (type == info::device_type::automatic)
      return {device()};
    std::vector<device> found;
    for (const detail::runtime::backend kind : detail::runtime::backends)
      if (kind != detail::runtime::backend::cuda || type == info::device_type::gpu || type == info::device_type::all)
        for (std::size_t index = 0; detail::runtime::device_at(kind, index) != nullptr; ++index)
          if (const device each(detail::runtime::device_at(kind, index)); each.is_of(type))
            found.push_back(each);
    // Many programs take the first.
    detail::runtime::device *chosen = nullptr;
    if (found.size() > 1 && detail::runtime::default_device(chosen) == detail::runtime::status::success)
      for (std::size_t index = 1; index < found.size(); ++index)
        for (std::size_t at = index; at > 0 && found[at].state_ == chosen; --at)
          std::swap(found[at - 1], found[at]);
    return found;
  }

  /// A device of OpenCL has a state for each `cl_context` that it is in.
  friend bool operator==(const device &a, const device &b) {
    return a.state_ == b.state_ || (a.facts().kind == b.facts().kind && a.facts().index == b.facts().index);
  }
  friend bool operator!=(const device &a, const device &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit device(detail::runtime::device *state) : state_(state) {}

  const detail::runtime::device_info &facts() const { return detail::runtime::info_of(*state_); }

  bool is_of(info::device_type type) const {
    return type == info::device_type::all || static_cast<int>(type) == static_cast<int>(facts().type);
  }

  /// Starting a driver takes long, so none is started once a device has been found.
  template <class Selector>
  void choose_first(const Selector &score) {
    // OpenCL's devices come last, and have the types of the others.
    if (const char *asked = std::getenv("SHEATH_DEVICE"); asked != nullptr && std::strcmp(asked, "opencl") == 0)
      if (const device preferred; score(preferred) >= 0)
        state_ = preferred.state_;
    for (const detail::runtime::backend kind : detail::runtime::backends)
      for (std::size_t index = 0; state_ == nullptr && detail::runtime::device_at(kind, index) != nullptr; ++index)
        if (const device each(detail::runtime::device_at(kind, index)); score(each) >= 0)
          state_ = each.state_;
  }

  template <class Selector>
  void choose_best(const Selector &score) {
    // An aspect selector gives no device more than the default.
    if constexpr (std::is_same_v<Selector, detail::select_aspects>)
      if (detail::runtime::default_device(state_) == detail::runtime::status::success && score(device(state_)) > 0)
        return;
    state_ = nullptr;
    int best = -1;
    for (const device &each : get_devices()) {
      if (const int points = score(each); points > best) {
        best = points;
        state_ = each.state_;
      }
    }
  }

  [[noreturn]] static void none_accepted() {
    std::string message = "the selector accepts no device";
    for (const detail::runtime::backend kind : detail::runtime::backends)
      if (const char *why = detail::runtime::why_absent(kind))
        message.append("; there is no ").append(detail::runtime::name_of(kind)).append(" device: ").append(why);
    detail::raise(errc::runtime, message.c_str());
  }

  detail::runtime::device *state_ = nullptr;
};

} // namespace sycl

SHEATH_SYCL_HASH(sycl::device, sheath::runtime::info_of(*sycl::detail::inside::state(object)).index * 4 +
                                   static_cast<unsigned>(object.get_backend()));
