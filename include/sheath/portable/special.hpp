// The maths functions that neither SYCL nor the C library has.
// Provides: special
#ifndef SHEATH_SPECIAL_HPP
#define SHEATH_SPECIAL_HPP

#include "core.hpp"

#include <type_traits>

namespace sheath::special {

/// Halley's method for the root of `error(x)`, whose slope is that of `erf`. The guess must have three digits.
template <class Real, class Error>
Real refine(Real guess, Error error) {
  for (int round = 0; round < (sizeof(Real) == 4 ? 2 : 4); ++round) {
    const Real step = error(guess) / (Real(1.1283791670955126) * sycl::exp(-guess * guess));
    guess -= step / (1 + guess * step);
  }
  return guess;
}

/// For `0 < tail <= 1`. The guess is 26.2.22 of Abramowitz and Stegun.
template <class Real>
Real from_tail(Real tail) {
  const Real t = sycl::sqrt(Real(1.3862943611198906) - 2 * sycl::log(tail));
  const Real guess = t - (Real(2.30753) + Real(0.27061) * t) / (1 + t * (Real(0.99229) + Real(0.04481) * t));
  return refine(guess * Real(0.70710678118654752), [=](Real x) { return tail - sycl::erfc(x); });
}

template <class Real>
Real inverse_erf(std::common_type_t<Real> y) {
  if (sycl::fabs(y) < Real(0.5))
    return refine(y * (Real(0.886227) + Real(0.25) * y * y), [=](Real x) { return sycl::erf(x) - y; });
  return sycl::copysign(sycl::fabs(y) == 1 ? Real(HUGE_VALF) : from_tail(1 - sycl::fabs(y)), y);
}

template <class Real>
Real inverse_erfc(std::common_type_t<Real> y) {
  return y == 0 ? Real(HUGE_VALF) : y < Real(0.5) ? from_tail(y) : inverse_erf<Real>(1 - y);
}

template <class Real>
Real inverse_normal(std::common_type_t<Real> probability) {
  return Real(-1.4142135623730951) * inverse_erfc<Real>(2 * probability);
}

/// `exp(x * x) * erfc(x)`, by its asymptotic series where the factors would leave the range.
template <class Real>
Real scaled_erfc(std::common_type_t<Real> given) {
  const double x = given, square = x * x;
  if (x < 25)
    return Real(x < -27 ? HUGE_VAL : sycl::exp(square) * (1 + sycl::fma(x, x, -square)) * sycl::erfc(x));
  double sum = 1;
  for (int odd = 13; odd > 0; odd -= 2)
    sum = 1 - odd * sum / (2 * square);
  return Real(0.56418958354775629 * sum / x);
}

template <class Real>
Real length(std::common_type_t<Real> a, std::common_type_t<Real> b, std::common_type_t<Real> c = 0,
            std::common_type_t<Real> d = 0) {
  return sycl::hypot(sycl::hypot(a, b), sycl::hypot(c, d));
}

template <class Real>
Real length_of_array(int count, const Real *values) {
  Real total = 0;
  for (int i = 0; i < count; ++i)
    total = sycl::hypot(total, values[i]);
  return total;
}

template <class Real>
void sine_cosine_pi(std::common_type_t<Real> half_turns, Real *sine, Real *cosine) {
  *sine = sycl::sinpi(half_turns);
  *cosine = sycl::cospi(half_turns);
}

inline void native_sine_cosine(float angle, float *sine, float *cosine) {
  *sine = sycl::native::sin(angle);
  *cosine = sycl::native::cos(angle);
}

} // namespace sheath::special

#endif
