// The standard device selectors.
#pragma once

#include <sycl/device.hpp>

namespace sycl {
namespace detail {

struct select_default {
  int operator()(const device &candidate) const { return candidate == device() ? 1 : 0; }
};

template <info::device_type Type>
struct select_type : select_first {
  int operator()(const device &candidate) const { return candidate.has(static_cast<aspect>(Type)) ? 1 : -1; }
};

struct select_aspects {
  std::vector<aspect> wanted;
  std::vector<aspect> denied;

  int operator()(const device &candidate) const {
    for (const aspect each : wanted)
      if (!candidate.has(each))
        return -1;
    for (const aspect each : denied)
      if (candidate.has(each))
        return -1;
    return select_default{}(candidate);
  }
};

} // namespace detail

inline constexpr detail::select_default default_selector_v{};
inline constexpr detail::select_type<info::device_type::cpu> cpu_selector_v{};
inline constexpr detail::select_type<info::device_type::gpu> gpu_selector_v{};
inline constexpr detail::select_type<info::device_type::accelerator> accelerator_selector_v{};

inline detail::select_aspects aspect_selector(const std::vector<aspect> &wanted,
                                              const std::vector<aspect> &denied = {}) {
  return {wanted, denied};
}

template <class... Aspects, detail::when<(std::is_same_v<Aspects, aspect> && ...)> = 0>
detail::select_aspects aspect_selector(Aspects... wanted) {
  return {{wanted...}, {}};
}

template <aspect... Wanted>
detail::select_aspects aspect_selector() {
  return {{Wanted...}, {}};
}

/// The selector classes of SYCL 1.2.1.
class device_selector {
public:
  virtual ~device_selector() = default;
  virtual int operator()(const device &candidate) const = 0;
  device select_device() const { return device(*this); }
};

namespace detail {
template <class Selector>
struct selector_class : device_selector, Selector {
  int operator()(const device &candidate) const override { return Selector::operator()(candidate); }
};
} // namespace detail

using default_selector = detail::selector_class<detail::select_default>;
using cpu_selector = detail::selector_class<detail::select_type<info::device_type::cpu>>;
using host_selector = cpu_selector;
using gpu_selector = detail::selector_class<detail::select_type<info::device_type::gpu>>;
using accelerator_selector = detail::selector_class<detail::select_type<info::device_type::accelerator>>;

} // namespace sycl
