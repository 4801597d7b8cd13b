// The common built-ins. min, max and clamp take integers too.
#pragma once

#include <sycl/builtins/math.hpp>

namespace sycl {
namespace detail::scalar {

template <class T>
constexpr T min(T x, T y) {
  if constexpr (std::is_integral_v<T> && sizeof(T) >= sizeof(int))
    return __builtin_elementwise_min(x, y);
  else
    return y < x ? y : x;
}

template <class T>
constexpr T max(T x, T y) {
  if constexpr (std::is_integral_v<T> && sizeof(T) >= sizeof(int))
    return __builtin_elementwise_max(x, y);
  else
    return x < y ? y : x;
}

template <class T>
T clamp(T x, T low, T high) {
  if constexpr (std::is_integral_v<T>)
    return min(max(x, low), high);
  else
    return fmin(fmax(x, low), high);
}

template <class T>
T degrees(T radians) {
  return radians * T(180 / pi<double>);
}
template <class T>
T radians(T degrees) {
  return degrees * T(pi<double> / 180);
}
template <class T>
T mix(T x, T y, T share) {
  return x + (y - x) * share;
}
template <class T>
T step(T edge, T x) {
  return x < edge ? 0 : 1;
}
template <class T>
T sign(T x) {
  return x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0);
}

template <class T>
T smoothstep(T low, T high, T x) {
  const T t = clamp<T>((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

} // namespace detail::scalar

SHEATH_SYCL_ELEMENTWISE(number_t, min)
SHEATH_SYCL_ELEMENTWISE(number_t, max)
SHEATH_SYCL_ELEMENTWISE(number_t, clamp)
SHEATH_SYCL_ELEMENTWISE(real_t, degrees)
SHEATH_SYCL_ELEMENTWISE(real_t, radians)
SHEATH_SYCL_ELEMENTWISE(real_t, mix)
SHEATH_SYCL_ELEMENTWISE(real_t, step)
SHEATH_SYCL_ELEMENTWISE(real_t, smoothstep)
SHEATH_SYCL_ELEMENTWISE(real_t, sign)

} // namespace sycl
