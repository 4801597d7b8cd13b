// Arithmetic and conversions that round up, down or toward zero. Each corrects the nearest result by one step.
// Provides: rounded
#ifndef SHEATH_ROUNDING_HPP
#define SHEATH_ROUNDING_HPP

#include "core.hpp"

#include <limits>
#include <type_traits>

namespace sheath::rounded {

enum direction { toward_zero, up, down };

template <class T>
using bits_of = std::conditional_t<sizeof(T) == 2, unsigned short,
                                   std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>;

/// `excess` has the sign of the exact result less `nearest`. A NaN stands for no difference.
template <direction Way, class T, class Excess>
T corrected(T nearest, Excess excess) {
  const auto bits = sycl::bit_cast<bits_of<T>>(nearest);
  const bool is_negative = bits >> (8 * sizeof(T) - 1) != 0;
  const bool goes_up = Way == up || (Way == toward_zero && is_negative);
  const bool moves = goes_up ? excess > 0 : excess < 0;
  return moves ? sycl::bit_cast<T>(bits_of<T>(goes_up == is_negative ? bits - 1 : bits + 1)) : nearest;
}

/// The sign of `exact - nearest`, where `nearest` has no more precision than a `double`.
template <class Exact>
int excess_of(Exact exact, double nearest) {
  if constexpr (std::is_integral_v<Exact> && sizeof(Exact) == 8) {
    if (nearest >= double(std::numeric_limits<Exact>::max()) || sycl::isinf(nearest))
      return nearest > 0 ? -1 : 1;
    return int(exact > Exact(nearest)) - int(exact < Exact(nearest));
  } else {
    return int(double(exact) > nearest) - int(double(exact) < nearest);
  }
}

/// What rounding took from the sum of `a` and `b`.
template <class Real>
Real error_of_sum(Real a, Real b) {
  return sycl::fabs(a) < sycl::fabs(b) ? a - (a + b - b) : b - (a + b - a);
}

/// An inexact result becomes its odd neighbour, so that a second rounding to fewer digits decides as one would.
template <class Excess>
float made_odd(float nearest, Excess excess) {
  const auto truncated = sycl::bit_cast<unsigned>(corrected<toward_zero>(nearest, excess));
  return sycl::bit_cast<float>(truncated | (excess > 0 || excess < 0 ? 1U : 0U));
}

template <class From>
float to_odd_float(From value) {
  if constexpr (sizeof(From) < 4 || std::is_same_v<From, float>)
    return float(value);
  else if constexpr (sizeof(From) == 4)
    return made_odd(float(value), static_cast<long long>(value) - static_cast<long long>(float(value)));
  else
    return made_odd(float(value), excess_of(value, float(value)));
}

template <direction Way, class To, class From>
To convert(std::common_type_t<From> value) {
  return corrected<Way>(To(value), excess_of(value, To(value)));
}

template <direction Way, class Real>
Real add(std::common_type_t<Real> a, std::common_type_t<Real> b) {
  return Way == down ? -corrected<up>(-a - b, error_of_sum(-a, -b)) : corrected<Way>(a + b, error_of_sum(a, b));
}

template <direction Way, class Real>
Real subtract(std::common_type_t<Real> a, std::common_type_t<Real> b) {
  return add<Way, Real>(a, -b);
}

// The remainders below are taken of scaled operands, so that they cannot underflow.

template <direction Way, class Real>
Real multiply(std::common_type_t<Real> a, std::common_type_t<Real> b) {
  int first = 0, second = 0;
  const Real x = sycl::frexp(a, &first), y = sycl::frexp(b, &second);
  return corrected<Way>(a * b, sycl::fma(x, y, -sycl::ldexp(a * b, -first - second)));
}

template <direction Way, class Real>
Real divide(std::common_type_t<Real> a, std::common_type_t<Real> b) {
  int first = 0, second = 0;
  const Real x = sycl::frexp(a, &first), y = sycl::frexp(b, &second);
  return corrected<Way>(a / b, sycl::fma(-sycl::ldexp(a / b, second - first), y, x) * y);
}

template <direction Way, class Real>
Real reciprocal(std::common_type_t<Real> a) {
  return divide<Way, Real>(1, a);
}

template <direction Way, class Real>
Real square_root(std::common_type_t<Real> a) {
  const Real root = sycl::sqrt(a), scale = a < 1 ? Real(0x1p54) : 1;
  return corrected<Way>(root, sycl::fma(-root * scale, root * scale, a * scale * scale));
}

template <direction Way>
float fused(float a, float b, float c) {
  return convert<Way, float, double>(add<Way, double>(double(a) * b, c));
}

} // namespace sheath::rounded

#endif
