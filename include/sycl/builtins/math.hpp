// The maths built-ins, for reals and vectors of them.
#pragma once

#include <sycl/builtins/scalar_math.hpp>
#include <sycl/detail/elementwise.hpp>

namespace sycl {
namespace detail::scalar {

// These depend on the spacing of the type's values, so a half is not computed as a float.
inline half nextafter(half x, half toward) {
  if (__builtin_isnan(float(x)) || __builtin_isnan(float(toward)) || x == toward)
    return __builtin_isnan(float(x)) ? x : toward;
  if (x == 0)
    return toward > 0 ? 0x1p-24F : -0x1p-24F;
  const int step = (x < toward) == (x > 0) ? 1 : -1;
  return bit_cast<half>(static_cast<std::uint16_t>(bit_cast<std::uint16_t>(x) + step));
}

template <class T>
T fract(T x) {
  const compute_t<T> wide = x;
  const compute_t<T> below_one = 1 - compute_t<T>(std::numeric_limits<T>::epsilon()) / 2;
  if (__builtin_isnan(wide) || wide == 0)
    return x;
  return __builtin_isinf(wide) ? copysign<compute_t<T>>(0, wide) : fmin(wide - floor(wide), below_one);
}

} // namespace detail::scalar

#define SHEATH_REAL(name) SHEATH_SYCL_ELEMENTWISE(real_t, name)
SHEATH_C_MATH_1(SHEATH_REAL)
SHEATH_C_MATH_2(SHEATH_REAL)
SHEATH_REAL(fma)
SHEATH_REAL(mad)
SHEATH_REAL(rsqrt)
SHEATH_REAL(powr)
SHEATH_REAL(maxmag)
SHEATH_REAL(minmag)
SHEATH_REAL(acospi)
SHEATH_REAL(asinpi)
SHEATH_REAL(atanpi)
SHEATH_REAL(atan2pi)
SHEATH_REAL(sinpi)
SHEATH_REAL(cospi)
SHEATH_REAL(tanpi)

template <class A, class B, class T = detail::real_t<A, B>>
T nextafter(const A &x, const B &toward) {
  using element = detail::element_t<T>;
  return detail::map<T>([](element a, element b) { return detail::scalar::nextafter(a, b); }, x, toward);
}

#define SHEATH_REAL_AND_INT(name)                                                                                      \
  template <class A, class N, class T = detail::real_t<A>, class = detail::integer_t<N>>                               \
  T name(const A &x, const N &n) {                                                                                     \
    return detail::map<T>([](detail::compute_t<T> a, int b) { return detail::scalar::name(a, b); }, x, n);             \
  }
SHEATH_REAL_AND_INT(ldexp)
SHEATH_REAL_AND_INT(pown)
SHEATH_REAL_AND_INT(rootn)
#undef SHEATH_REAL_AND_INT

template <class A, class T = detail::real_t<A>>
detail::with_element<T, int> ilogb(const A &x) {
  return detail::map<detail::with_element<T, int>>([](detail::compute_t<T> a) { return detail::scalar::ilogb(a); }, x);
}

/// A quiet NaN of the size of `code`, which it carries.
template <
    class A, class Bits = detail::element_t<detail::integer_t<A>>,
    class Real = std::conditional_t<sizeof(Bits) == 2, half, std::conditional_t<sizeof(Bits) == 4, float, double>>>
detail::with_element<A, Real> nan(const A &code) {
  const auto quiet = bit_cast<Bits>(std::numeric_limits<Real>::quiet_NaN());
  return detail::map<detail::with_element<A, Real>>([&](Bits bits) { return bit_cast<Real>(Bits(bits | quiet)); },
                                                    code);
}

// A function with two results stores the second through a pointer or a multi_ptr. The operand is copied first,
// because the pointer may lead to it.
#define SHEATH_TWO_RESULTS(name, Operand)                                                                              \
  template <class A, class Pointer, class T = detail::real_t<A>>                                                       \
  T name(const A &operand, Pointer second) {                                                                           \
    const T x = operand;                                                                                               \
    *second = detail::map<detail::plain_t<decltype(*second)>>(                                                         \
        [](detail::compute_t<T> a) { return detail::scalar::name##_second(a); }, x);                                   \
    return detail::map<T>([](detail::Operand<T> a) { return detail::scalar::name(a); }, x);                            \
  }
SHEATH_TWO_RESULTS(sincos, compute_t)
SHEATH_TWO_RESULTS(modf, compute_t)
SHEATH_TWO_RESULTS(frexp, compute_t)
SHEATH_TWO_RESULTS(lgamma_r, compute_t)
SHEATH_TWO_RESULTS(fract, element_t)
#undef SHEATH_TWO_RESULTS

template <class A, class B, class Pointer, class T = detail::real_t<A, B>>
T remquo(const A &x, const B &y, Pointer quotient) {
  using real = detail::compute_t<T>;
  *quotient = detail::map<detail::with_element<T, int>>(
      [](real a, real b) { return detail::scalar::remquo_second(a, b); }, x, y);
  return remainder(x, y);
}

/// For `float`, these are an NVIDIA GPU's approximate instructions. Elsewhere they are the precise functions.
namespace native {
#define SHEATH_NATIVE(name, precise)                                                                                   \
  template <class... A, class T = detail::real_t<A...>, class C = detail::compute_t<T>>                                \
  T name(const A &...operands) {                                                                                       \
    return detail::map<T>(                                                                                             \
        [](auto... x) { return detail::scalar::approximate(detail::scalar::precise(static_cast<C>(x)...)); },          \
        operands...);                                                                                                  \
  }
SHEATH_NATIVE(cos, cos)
SHEATH_NATIVE(divide, divide)
SHEATH_NATIVE(exp, exp)
SHEATH_NATIVE(exp10, exp10)
SHEATH_NATIVE(log, log)
SHEATH_NATIVE(log10, log10)
SHEATH_NATIVE(log2, log2)
SHEATH_NATIVE(powr, pow)
SHEATH_NATIVE(recip, recip)
SHEATH_NATIVE(sin, sin)
SHEATH_NATIVE(sqrt, sqrt)
SHEATH_NATIVE(tan, tan)
#undef SHEATH_NATIVE
using sycl::exp2, sycl::rsqrt;
} // namespace native
namespace half_precision = native;

#undef SHEATH_REAL

} // namespace sycl
