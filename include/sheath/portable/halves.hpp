// 16-bit floating point, alone and in pairs. Every operation rounds once, to nearest.
// Provides: half half2 bfloat16 bfloat162 both to_floats from_floats pair_of narrow_bits narrow_pair_bits
#ifndef SHEATH_HALVES_HPP
#define SHEATH_HALVES_HPP

#include "rounding.hpp"
#include "vectors.hpp"

// The types are global, as the originals were, so that calls find the program's own functions and none of SYCL's.

template <int Digits>
struct sheath_narrow_bits {
  unsigned short x;
};

template <int Digits>
struct alignas(4) sheath_narrow_pair_bits {
  unsigned short x, y;
};

/// IEEE's half with 11 digits, or the upper half of a `float` with 8.
template <int Digits>
class sheath_narrow {
public:
  static constexpr int digits = Digits;

  sheath_narrow() = default;
  constexpr sheath_narrow(sheath_narrow_bits<Digits> raw) : bits_(raw.x) {}
  template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
  sheath_narrow(T value) : bits_(encode(sheath::rounded::to_odd_float(+value))) {}
  template <int Other>
  explicit sheath_narrow(sheath_narrow<Other> value) : bits_(encode(value)) {}

  constexpr operator sheath_narrow_bits<Digits>() const { return {bits_}; }

  /// Comparisons go through this.
  operator float() const {
    if constexpr (Digits == 11)
      return sycl::bit_cast<sycl::half>(bits_);
    else
      return sycl::bit_cast<float>(unsigned{bits_} << 16);
  }

private:
  static unsigned short encode(float value) {
    if constexpr (Digits == 11)
      return sycl::bit_cast<unsigned short>(sycl::half(value));
    const auto bits = sycl::bit_cast<unsigned>(value);
    return sycl::isnan(value) ? 0x7fff : static_cast<unsigned short>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }

  unsigned short bits_;
};

template <int Digits>
struct alignas(4) sheath_narrow_pair {
  sheath_narrow<Digits> x, y;

  sheath_narrow_pair() = default;
  constexpr sheath_narrow_pair(sheath_narrow<Digits> low, sheath_narrow<Digits> high) : x(low), y(high) {}
  sheath_narrow_pair(sheath_narrow_pair_bits<Digits> raw) { *this = sycl::bit_cast<sheath_narrow_pair>(raw); }
  operator sheath_narrow_pair_bits<Digits>() const { return sycl::bit_cast<sheath_narrow_pair_bits<Digits>>(*this); }
};

#define SHEATH_OPERATOR(op)                                                                                            \
  template <int Digits>                                                                                                \
  sheath_narrow<Digits> operator op(sheath_narrow<Digits> a, sheath_narrow<Digits> b) {                                \
    return float(a) op float(b);                                                                                       \
  }                                                                                                                    \
  template <int Digits>                                                                                                \
  sheath_narrow_pair<Digits> operator op(sheath_narrow_pair<Digits> a,                                                 \
                                         std::common_type_t<sheath_narrow_pair<Digits>> b) {                           \
    return {a.x op b.x, a.y op b.y};                                                                                   \
  }                                                                                                                    \
  template <int Digits>                                                                                                \
  auto &operator op## = (sheath_narrow<Digits> & a, std::common_type_t<sheath_narrow<Digits>> b) {                     \
    return a = a op b;                                                                                                 \
  }                                                                                                                    \
  template <int Digits>                                                                                                \
  auto &operator op## = (sheath_narrow_pair<Digits> & a, std::common_type_t<sheath_narrow_pair<Digits>> b) {           \
    return a = a op b;                                                                                                 \
  }
#define SHEATH_SIGN_AND_STEP(sign, step)                                                                               \
  template <int Digits>                                                                                                \
  sheath_narrow<Digits> operator sign(sheath_narrow<Digits> a) {                                                       \
    return sign float(a);                                                                                              \
  }                                                                                                                    \
  template <int Digits>                                                                                                \
  sheath_narrow_pair<Digits> operator sign(sheath_narrow_pair<Digits> a) {                                             \
    return {sign a.x, sign a.y};                                                                                       \
  }                                                                                                                    \
  template <int Digits>                                                                                                \
  auto &operator step(sheath_narrow<Digits> &a) {                                                                      \
    return a sign## = 1.0F;                                                                                            \
  }                                                                                                                    \
  template <int Digits>                                                                                                \
  auto operator step(sheath_narrow<Digits> &a, int) {                                                                  \
    return std::exchange(a, a sign sheath_narrow<Digits>(1.0F));                                                       \
  }
#define SHEATH_COMPARISON(op)                                                                                          \
  template <int Digits>                                                                                                \
  bool operator op(sheath_narrow_pair<Digits> a, sheath_narrow_pair<Digits> b) {                                       \
    return float(a.x) op float(b.x) && float(a.y) op float(b.y);                                                       \
  }

SHEATH_OPERATOR(+)
SHEATH_OPERATOR(-)
SHEATH_OPERATOR(*)
SHEATH_OPERATOR(/)
SHEATH_SIGN_AND_STEP(+, ++)
SHEATH_SIGN_AND_STEP(-, --)
SHEATH_COMPARISON(==)
SHEATH_COMPARISON(!=)
SHEATH_COMPARISON(<)
SHEATH_COMPARISON(<=)
SHEATH_COMPARISON(>)
SHEATH_COMPARISON(>=)

#undef SHEATH_OPERATOR
#undef SHEATH_SIGN_AND_STEP
#undef SHEATH_COMPARISON

namespace sheath {

using half = sheath_narrow<11>;
using bfloat16 = sheath_narrow<8>;
using half2 = sheath_narrow_pair<11>;
using bfloat162 = sheath_narrow_pair<8>;

template <class T>
using pair_of = sheath_narrow_pair<T::digits>;
template <class T>
using narrow_bits = sheath_narrow_bits<T::digits>;
template <class T>
using narrow_pair_bits = sheath_narrow_pair_bits<T::digits>;

template <class T>
pair_of<T> both(std::common_type_t<T> value) {
  return {value, value};
}

template <int Digits>
float2 to_floats(sheath_narrow_pair<Digits> values) {
  return {float(values.x), float(values.y)};
}

template <class T>
pair_of<T> from_floats(float2 values) {
  return {T(values.x), T(values.y)};
}

} // namespace sheath

#endif
