// sycl::device, and choosing one.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/exception.hpp>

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
template <info::device_type Type>
struct select_type;

} // namespace detail

class device {
public:
  device() { detail::check(detail::runtime::default_device(state_)); }

  template <class Selector, detail::when<detail::is_selector<Selector>> = 0>
  explicit device(const Selector &score) {
    if constexpr (std::is_base_of_v<detail::select_default, Selector>) {
      *this = device();
    } else {
      // Starting a GPU's driver takes long, so a program that asks for the CPU does not.
      constexpr bool only_cpu = std::is_base_of_v<detail::select_type<info::device_type::cpu>, Selector>;
      int best = -1;
      for (const device &each : get_devices(only_cpu ? info::device_type::cpu : info::device_type::all)) {
        if (const int points = score(each); points > best) {
          best = points;
          state_ = each.state_;
        }
      }
      if (state_ == nullptr)
        none_accepted();
    }
  }

  backend get_backend() const noexcept { return static_cast<backend>(facts().kind); }
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool is_host() const { return false; }
  bool has(aspect which) const { return detail::has_aspect(facts().kind, which); }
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
    for (const detail::runtime::backend kind : detail::runtime::backends) {
      const bool is_cpu = kind == detail::runtime::backend::cpu;
      if (type != info::device_type::all && type != (is_cpu ? info::device_type::cpu : info::device_type::gpu))
        continue;
      for (std::size_t index = 0; detail::runtime::device_at(kind, index) != nullptr; ++index)
        found.push_back(device(detail::runtime::device_at(kind, index)));
    }
    // Many programs take the first.
    detail::runtime::device *chosen = nullptr;
    if (found.size() > 1 && detail::runtime::default_device(chosen) == detail::runtime::status::success)
      for (std::size_t index = 1; index < found.size(); ++index)
        if (found[index].state_ == chosen)
          std::swap(found[0], found[index]);
    return found;
  }

  friend bool operator==(const device &a, const device &b) { return a.state_ == b.state_; }
  friend bool operator!=(const device &a, const device &b) { return !(a == b); }

private:
  friend detail::inside;
  explicit device(detail::runtime::device *state) : state_(state) {}

  const detail::runtime::device_info &facts() const { return detail::runtime::info_of(*state_); }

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

SHEATH_SYCL_HASH(sycl::device, sycl::detail::inside::state(object));
