// Converting one number with a chosen rounding.
#pragma once

#include <sycl/builtins/math.hpp>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

/// Whether a real that was made by rounding `exact` is above it (1), below it (-1), or neither.
template <class Real, class Exact>
int rounding_error(Real rounded, Exact exact) {
  const double wide = static_cast<compute_t<Real>>(rounded);
  if constexpr (std::is_integral_v<Exact> && sizeof(Exact) == 8) { // a double may not hold it
    using limits = std::numeric_limits<Exact>;
    if (wide >= static_cast<double>(limits::max()) || wide < static_cast<double>(limits::min()))
      return wide > 0 ? 1 : -1;
    return (static_cast<Exact>(wide) > exact) - (static_cast<Exact>(wide) < exact);
  } else {
    return (wide > exact) - (wide < exact);
  }
}

template <class To, rounding_mode Mode, class From>
To convert(From value) {
  constexpr bool is_directed = Mode != rounding_mode::automatic && Mode != rounding_mode::rte;
  if constexpr (is_real<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    const compute_t<From> x = value;
    return static_cast<To>(Mode == rounding_mode::rte   ? scalar::rint(x)
                           : Mode == rounding_mode::rtp ? scalar::ceil(x)
                           : Mode == rounding_mode::rtn ? scalar::floor(x)
                                                        : x);
  } else if constexpr (is_real<To> && is_number<From> && is_directed) {
    const To nearest = static_cast<To>(value);
    const int direction = Mode == rounding_mode::rtp || (Mode == rounding_mode::rtz && value < 0) ? 1 : -1;
    if (rounding_error(nearest, value) != -direction)
      return nearest;
    return scalar::nextafter(nearest, To(direction * __builtin_inff()));
  } else {
    return static_cast<To>(value);
  }
}

} // namespace detail
} // namespace sycl
