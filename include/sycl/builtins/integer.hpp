// The integer built-ins.
#pragma once

#include <sycl/builtins/common.hpp>

namespace sycl {
namespace detail::scalar {

template <class T>
inline constexpr int width = 8 * sizeof(T);
template <class T>
using bits_t = unsigned_of_size<sizeof(T)>;

/// Holds any product of two T, with a third added.
template <class T>
using wide_t = std::conditional_t<sizeof(T) <= 4, std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>,
                                  std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>>;

template <class T>
T saturate(wide_t<T> value) {
  using limits = std::numeric_limits<T>;
  return value > limits::max() ? limits::max() : value < limits::min() ? limits::min() : T(value);
}

template <class T>
T abs(T x) {
  if constexpr (std::is_floating_point_v<T>)
    return fabs(x);
  else if constexpr (std::is_signed_v<T>)
    return T(__builtin_elementwise_abs(+x));
  else
    return x;
}

template <class T>
T abs_diff(T x, T y) {
  return T(bits_t<T>(max(x, y)) - bits_t<T>(min(x, y)));
}
template <class T>
T add_sat(T x, T y) {
  return saturate<T>(wide_t<T>(x) + y);
}
template <class T>
T sub_sat(T x, T y) {
  return std::is_unsigned_v<T> && x < y ? 0 : saturate<T>(wide_t<T>(x) - y);
}
template <class T>
T mad_sat(T x, T y, T z) {
  return saturate<T>(wide_t<T>(x) * y + z);
}
template <class T>
T hadd(T x, T y) {
  return T((x >> 1) + (y >> 1) + (x & y & 1));
}
template <class T>
T rhadd(T x, T y) {
  return T((x >> 1) + (y >> 1) + ((x | y) & 1));
}
template <class T>
T mul_hi(T x, T y) {
  return T(wide_t<T>(x) * y >> width<T>);
}
template <class T>
T mad_hi(T x, T y, T z) {
  return T(bits_t<T>(mul_hi(x, y)) + bits_t<T>(z));
}
template <class T>
T mul24(T x, T y) {
  return T(bits_t<T>(x) * bits_t<T>(y));
}
template <class T>
T mad24(T x, T y, T z) {
  return T(bits_t<T>(mul24(x, y)) + bits_t<T>(z));
}
template <class T>
T clz(T x) {
  return T(__builtin_clzg(bits_t<T>(x), width<T>));
}
template <class T>
T ctz(T x) {
  return T(__builtin_ctzg(bits_t<T>(x), width<T>));
}
template <class T>
T popcount(T x) {
  return T(__builtin_popcountg(bits_t<T>(x)));
}

template <class T>
T rotate(T x, T left) {
  const unsigned by = unsigned(left) % width<T>;
  return T(bits_t<T>(x) << by | bits_t<T>(x) >> (width<T> - by) % width<T>);
}

} // namespace detail::scalar

SHEATH_SYCL_ELEMENTWISE(number_t, abs)
SHEATH_SYCL_ELEMENTWISE(integer_t, abs_diff)
SHEATH_SYCL_ELEMENTWISE(integer_t, add_sat)
SHEATH_SYCL_ELEMENTWISE(integer_t, sub_sat)
SHEATH_SYCL_ELEMENTWISE(integer_t, mad_sat)
SHEATH_SYCL_ELEMENTWISE(integer_t, hadd)
SHEATH_SYCL_ELEMENTWISE(integer_t, rhadd)
SHEATH_SYCL_ELEMENTWISE(integer_t, mul_hi)
SHEATH_SYCL_ELEMENTWISE(integer_t, mad_hi)
SHEATH_SYCL_ELEMENTWISE(integer_t, mul24)
SHEATH_SYCL_ELEMENTWISE(integer_t, mad24)
SHEATH_SYCL_ELEMENTWISE(integer_t, clz)
SHEATH_SYCL_ELEMENTWISE(integer_t, ctz)
SHEATH_SYCL_ELEMENTWISE(integer_t, popcount)
SHEATH_SYCL_ELEMENTWISE(integer_t, rotate)

/// Joins two halves into an integer of twice their size, which has the sign of the high one.
template <class High, class Low, class Half = detail::element_t<detail::integer_t<High>>,
          class = detail::integer_t<Low>>
auto upsample(const High &high, const Low &low) {
  static_assert(sizeof(Half) <= 4);
  using bits = detail::unsigned_of_size<2 * sizeof(Half)>;
  using whole = std::conditional_t<std::is_signed_v<Half>, std::make_signed_t<bits>, bits>;
  return detail::map<detail::with_element<High, whole>>(
      [](Half a, detail::scalar::bits_t<Half> b) { return bits(a) << detail::scalar::width<Half> | b; }, high, low);
}

} // namespace sycl
