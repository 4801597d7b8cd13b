// Arithmetic that has no single SYCL function.
// Provides: find_first_set reverse_bits permute_bytes funnel_left funnel_right multiply_24 saturate saturating_cast
// Provides: sine_cosine absolute_difference
#ifndef SHEATH_INTRINSICS_HPP
#define SHEATH_INTRINSICS_HPP

#include "core.hpp"

#include <limits>

namespace sheath {

/// Counts from 1; 0 if no bit is set.
template <class T>
int find_first_set(T bits) {
  return bits == 0 ? 0 : int(sycl::ctz(bits)) + 1;
}

template <class T>
T reverse_bits(T bits) {
#ifdef __clang__
  return sizeof(T) == 8 ? T(__builtin_bitreverse64(bits)) : T(__builtin_bitreverse32(unsigned(bits)));
#else
  T reversed = 0;
  for (unsigned i = 0; i < 8 * sizeof(T); ++i)
    reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
#endif
}

/// Each four bits of `selector` pick one of the eight bytes.
inline unsigned permute_bytes(unsigned low, unsigned high, unsigned selector) {
  const unsigned long long bytes = static_cast<unsigned long long>(high) << 32 | low;
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i)
    result |= unsigned(bytes >> (8 * (selector >> (4 * i) & 7)) & 0xff) << (8 * i);
  return result;
}

inline unsigned funnel_left(unsigned low, unsigned high, unsigned shift) {
  return unsigned((static_cast<unsigned long long>(high) << 32 | low) << (shift % 32) >> 32);
}

inline unsigned funnel_right(unsigned low, unsigned high, unsigned shift) {
  return unsigned((static_cast<unsigned long long>(high) << 32 | low) >> (shift % 32));
}

/// The low 32 bits of the product of the operands' low 24 bits.
template <class T>
T multiply_24(std::common_type_t<T> a, std::common_type_t<T> b) {
  return T(unsigned(T(unsigned(a) << 8) >> 8) * unsigned(T(unsigned(b) << 8) >> 8));
}

template <class T>
unsigned absolute_difference(std::common_type_t<T> a, std::common_type_t<T> b, unsigned addend) {
  return (a < b ? unsigned(b) - unsigned(a) : unsigned(a) - unsigned(b)) + addend;
}

/// Clamps to [0, 1]; a NaN gives 0.
inline float saturate(float value) { return sycl::fmin(sycl::fmax(value, 0.0F), 1.0F); }

/// Truncates, and clamps to the range of `T`. A NaN gives 0, or the top bit from `double` or for 64 bits.
template <class T, class Real>
T saturating_cast(Real value) {
  using limits = std::numeric_limits<T>;
  if (sycl::isnan(value))
    return sizeof(T) == 8 || sizeof(Real) == 8 ? T(std::make_unsigned_t<T>(1) << (8 * sizeof(T) - 1)) : T(0);
  if (value >= Real(limits::max()))
    return limits::max();
  return value <= Real(limits::min()) ? limits::min() : T(value);
}

template <class Real>
void sine_cosine(std::common_type_t<Real> angle, Real *sine, Real *cosine) {
  *sine = sycl::sin(angle);
  *cosine = sycl::cos(angle);
}

} // namespace sheath

#endif
