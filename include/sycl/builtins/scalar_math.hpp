// The maths functions for one float or double: the C library's, and those that SYCL adds, built from them.
#pragma once

#include <sheath/abi/instructions.hpp>
#include <sycl/detail/config.hpp>

#include <limits>

namespace sycl::detail::scalar {

// clang-format off
#define SHEATH_C_MATH_1(ROW)                                                                                           \
  ROW(acos) ROW(acosh) ROW(asin) ROW(asinh) ROW(atan) ROW(atanh) ROW(cbrt) ROW(ceil) ROW(cos) ROW(cosh) ROW(erf)       \
  ROW(erfc) ROW(exp) ROW(exp2) ROW(exp10) ROW(expm1) ROW(fabs) ROW(floor) ROW(lgamma) ROW(log) ROW(log2) ROW(log10)    \
  ROW(log1p) ROW(logb) ROW(rint) ROW(round) ROW(sin) ROW(sinh) ROW(sqrt) ROW(tan) ROW(tanh) ROW(tgamma) ROW(trunc)
#define SHEATH_C_MATH_2(ROW)                                                                                           \
  ROW(atan2) ROW(copysign) ROW(fdim) ROW(fmax) ROW(fmin) ROW(fmod) ROW(hypot) ROW(pow) ROW(remainder)
// clang-format on

/// Calls the float or the double form of a C function.
#define SHEATH_C_CALL(T, name, ...)                                                                                    \
  if constexpr (std::is_same_v<T, float>)                                                                              \
    return __builtin_##name##f(__VA_ARGS__);                                                                           \
  else                                                                                                                 \
    return __builtin_##name(__VA_ARGS__)

#define SHEATH_UNARY(name)                                                                                             \
  template <class T>                                                                                                   \
  T name(T x) {                                                                                                        \
    SHEATH_C_CALL(T, name, x);                                                                                         \
  }
#define SHEATH_BINARY(name)                                                                                            \
  template <class T>                                                                                                   \
  T name(T x, T y) {                                                                                                   \
    SHEATH_C_CALL(T, name, x, y);                                                                                      \
  }
SHEATH_C_MATH_1(SHEATH_UNARY)
SHEATH_C_MATH_2(SHEATH_BINARY)
SHEATH_BINARY(nextafter)
#undef SHEATH_UNARY
#undef SHEATH_BINARY

template <class T>
T fma(T x, T y, T z) {
  SHEATH_C_CALL(T, fma, x, y, z);
}
template <class T>
T ldexp(T x, int exponent) {
  SHEATH_C_CALL(T, ldexp, x, exponent);
}
template <class T>
int ilogb(T x) {
  SHEATH_C_CALL(T, ilogb, x);
}
template <class T>
T frexp(T x, int *exponent) {
  SHEATH_C_CALL(T, frexp, x, exponent);
}
#undef SHEATH_C_CALL

template <class T>
inline constexpr T pi = T(3.141592653589793238462643383279502884);
template <class T>
inline constexpr T quiet_nan = std::numeric_limits<T>::quiet_NaN();

template <class T>
bool is_odd(T whole) {
  return fabs(fmod(whole, T(2))) == 1;
}

/// Lets a GPU use its approximate instruction for the operation that gave `value`.
template <class T>
T approximate(T value) {
#ifdef __SYCL_DEVICE_ONLY__
  if constexpr (std::is_same_v<T, float>)
    return __sheath_approximate(value);
#endif
  return value;
}

template <class T>
T rsqrt(T x) {
  return approximate(1 / approximate(sqrt(x)));
}
template <class T>
T recip(T x) {
  return 1 / x;
}
template <class T>
T divide(T x, T y) {
  return x / y;
}
template <class T>
T mad(T x, T y, T z) {
  return x * y + z;
}
template <class T>
T maxmag(T x, T y) {
  return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y);
}
template <class T>
T minmag(T x, T y) {
  return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y);
}
template <class T>
T acospi(T x) {
  return acos(x) / pi<T>;
}
template <class T>
T asinpi(T x) {
  return asin(x) / pi<T>;
}
template <class T>
T atanpi(T x) {
  return atan(x) / pi<T>;
}
template <class T>
T atan2pi(T y, T x) {
  return atan2(y, x) / pi<T>;
}

// These three first take away the nearest integer, which is exact, so whole and half turns give exact results.
template <class T>
T sinpi(T x) {
  const T whole = rint(x);
  const T sine = sin(pi<T> * (x - whole));
  return x - whole == 0 ? copysign(T(0), x) : is_odd(whole) ? -sine : sine;
}

template <class T>
T cospi(T x) {
  const T whole = rint(x);
  const T rest = fabs(x - whole);
  const T cosine = rest <= T(0.25) ? cos(pi<T> * rest) : sin(pi<T> * (T(0.5) - rest));
  return rest != T(0.5) && is_odd(whole) ? -cosine : cosine;
}

template <class T>
T tanpi(T x) {
  return sinpi(x) / cospi(x);
}

template <class T>
T pown(T x, int n) {
  if constexpr (std::is_same_v<T, float>)
    if (n > 1 << 24 || n < -(1 << 24)) // no float holds it
      return T(pow<double>(x, n));
  return pow(x, T(n));
}

template <class T>
T powr(T x, T y) {
  const bool undefined = x < 0 || __builtin_isnan(x) || __builtin_isnan(y) ||
                         (y == 0 && (x == 0 || __builtin_isinf(x))) || (x == 1 && __builtin_isinf(y));
  return undefined ? quiet_nan<T> : pow(fabs(x), y);
}

/// Only the remainder of the exponent goes through `pow`, since the rounding of 1/n grows with it.
template <class T>
T rootn(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return quiet_nan<T>;
  int exponent = 0;
  const double fraction = __builtin_isfinite(x) ? frexp<double>(fabs(x), &exponent) : fabs(x);
  const double root = ldexp(pow(fraction, 1.0 / n) * exp2(double(exponent % n) / n), exponent / n);
  return n % 2 != 0 ? copysign(T(root), x) : T(root);
}

// Of a function with two results, each is computed by itself. `name_second` gives the one that is stored.
template <class T>
T sincos(T x) {
  return sin(x);
}
template <class T>
T sincos_second(T x) {
  return cos(x);
}
template <class T>
T modf(T x) {
  return copysign(__builtin_isinf(x) ? T(0) : x - trunc(x), x);
}
template <class T>
T modf_second(T x) {
  return trunc(x);
}
template <class T>
T fract_second(T x) {
  return floor(x);
}
template <class T>
T lgamma_r(T x) {
  return lgamma(x);
}

template <class T>
int lgamma_r_second(T x) {
  return x == 0 ? int(copysign(T(1), x)) : x < 0 && is_odd(floor(x)) ? -1 : 1;
}

template <class T>
T frexp(T x) {
  int exponent = 0;
  return frexp(x, &exponent);
}

template <class T>
int frexp_second(T x) {
  int exponent = 0;
  frexp(x, &exponent);
  return __builtin_isfinite(x) ? exponent : 0;
}

/// The C library promises three bits of the quotient, and SYCL seven.
template <class T>
int remquo_second(T x, T y) {
  const T reduced = fmod(fabs(x), 128 * fabs(y));
  const T quotient = rint(reduced / fabs(y) - remainder(reduced, fabs(y)) / fabs(y));
  const int bits = !__builtin_isnan(quotient) ? int(quotient) & 127 : 0;
  return (x < 0) != (y < 0) ? -bits : bits;
}

} // namespace sycl::detail::scalar
