// Complex numbers as pairs, computed with the operations and scaling that the original used.
// Provides: complex
#ifndef SHEATH_COMPLEX_HPP
#define SHEATH_COMPLEX_HPP

#include "vectors.hpp"

namespace sheath::complex {

template <class Pair>
Pair conjugate(Pair a) {
  return {a.x, -a.y};
}

template <class Pair>
Pair add(Pair a, Pair b) {
  return {a.x + b.x, a.y + b.y};
}

template <class Pair>
Pair subtract(Pair a, Pair b) {
  return {a.x - b.x, a.y - b.y};
}

template <class Pair>
Pair multiply(Pair a, Pair b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/// Scales by the divisor's size first, so that its square cannot overflow.
template <class Pair>
Pair divide(Pair a, Pair b) {
  const auto scale = 1 / (sycl::fabs(b.x) + sycl::fabs(b.y));
  const Pair top{a.x * scale, a.y * scale};
  const Pair bottom{b.x * scale, b.y * scale};
  const auto factor = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);
  return {(top.x * bottom.x + top.y * bottom.y) * factor, (top.y * bottom.x - top.x * bottom.y) * factor};
}

template <class Pair>
auto magnitude(Pair a) {
  const auto real = sycl::fabs(a.x), imaginary = sycl::fabs(a.y);
  const auto large = real > imaginary ? real : imaginary, small = real > imaginary ? imaginary : real;
  const auto ratio = small / large;
  return large == 0 || sycl::isinf(large) || sycl::isinf(small) ? large + small : large * sycl::sqrt(1 + ratio * ratio);
}

} // namespace sheath::complex

#endif
