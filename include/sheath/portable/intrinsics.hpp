// Arithmetic that has no single SYCL function.
// Provides: find_first_set reverse_bits permute_bytes funnel_left funnel_right multiply_24 saturate saturating_cast
// Provides: sine_cosine absolute_difference funnel_left_clamped funnel_right_clamped find_nth_set load_afresh ticks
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

inline unsigned funnel_left_clamped(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? funnel_left(low, high, shift) : low;
}

inline unsigned funnel_right_clamped(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? funnel_right(low, high, shift) : high;
}

/// The place of the `count`th set bit from `start` on, downwards if `count` is negative. All ones if there is none.
inline unsigned find_nth_set(unsigned bits, unsigned start, int count) {
  const int step = count < 0 ? -1 : 1;
  if (count == 0)
    return (bits >> start & 1) != 0 ? start : ~0U;
  for (unsigned place = start; place < 32; place += step)
    if ((bits >> place & 1) != 0 && (count -= step) == 0)
      return place;
  return ~0U;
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

/// A load that no cache of the work-group's own may serve.
template <class T>
T load_afresh(const T *address) {
  using word = std::conditional_t<sizeof(T) % 4 == 0, unsigned,
                                  std::conditional_t<sizeof(T) % 2 == 0, unsigned short, unsigned char>>;
  if constexpr (std::is_scalar_v<T>) {
    return *static_cast<const volatile T *>(address);
  } else {
    struct {
      word words[sizeof(T) / sizeof(word)];
    } copy;
    for (std::size_t i = 0; i < sizeof(T) / sizeof(word); ++i)
      copy.words[i] = reinterpret_cast<const volatile word *>(address)[i];
    return sycl::bit_cast<T>(copy);
  }
}

/// The cycle counter of the processor that runs the work-item. SYCL has none, so other compilers fail to link this.
#if !defined(__SYCL_DEVICE_ONLY__)
inline long long ticks() { return clock(); }
#elif defined(__SHEATH__)
inline long long ticks() { return static_cast<long long>(__builtin_readcyclecounter()); }
#else
long long ticks();
#endif

} // namespace sheath

#endif
