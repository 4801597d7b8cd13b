// 16-bit floating point, alone and in pairs. Every operation rounds once, to nearest.
// Provides: half half2 bfloat16 bfloat162 both to_floats from_floats pair_of
// Provides: narrow
#ifndef SHEATH_HALVES_HPP
#define SHEATH_HALVES_HPP

#include "vectors.hpp"

#include <cstdint>
#include <type_traits>

#define SHEATH_OPERATOR(Type, op, result)                                                                              \
  friend Type operator op(Type a, Type b) { return result; }                                                           \
  friend Type &operator op## = (Type & a, Type b) { return a = a op b; }

namespace sheath {

using half = sycl::half;

/// The upper half of a `float`.
class bfloat16 {
public:
  bfloat16() = default;

  template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, half>, int> = 0>
  bfloat16(T value) {
    const float nearest = float(value);
    auto bits = sycl::bit_cast<std::uint32_t>(nearest);
    // From a wider type, an inexact `float` is made odd, so that the second rounding decides as one would.
    if constexpr (sizeof(T) >= 4 && !std::is_same_v<T, float>)
      if (double(nearest) != double(value))
        bits = (bits - (sycl::fabs(double(nearest)) > sycl::fabs(double(value)) ? 1 : 0)) | 1;
    bits_ = sycl::isnan(nearest) ? 0x7fff : std::uint16_t((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }

  operator float() const { return sycl::bit_cast<float>(std::uint32_t{bits_} << 16); }
  bfloat16 operator-() const { return -float(*this); }

#define SHEATH_ROUNDED(op)                                                                                             \
  template <class T, std::enable_if_t<std::is_same_v<T, bfloat16>, int> = 0>                                           \
  friend bfloat16 operator op(T a, T b) {                                                                              \
    return float(a) op float(b);                                                                                       \
  }                                                                                                                    \
  friend bfloat16 &operator op## = (bfloat16 & a, bfloat16 b) { return a = a op b; }
  SHEATH_ROUNDED(+)
  SHEATH_ROUNDED(-)
  SHEATH_ROUNDED(*)
  SHEATH_ROUNDED(/)
#undef SHEATH_ROUNDED

private:
  std::uint16_t bits_;
};

template <class T>
struct alignas(4) pair_of {
  T x, y;

  pair_of() = default;
  pair_of(T low, T high) : x(low), y(high) {}

  pair_of operator-() const { return {-x, -y}; }
  SHEATH_OPERATOR(pair_of, +, pair_of(a.x + b.x, a.y + b.y))
  SHEATH_OPERATOR(pair_of, -, pair_of(a.x - b.x, a.y - b.y))
  SHEATH_OPERATOR(pair_of, *, pair_of(a.x *b.x, a.y *b.y))
  SHEATH_OPERATOR(pair_of, /, pair_of(a.x / b.x, a.y / b.y))
};

using half2 = pair_of<half>;
using bfloat162 = pair_of<bfloat16>;

template <class T>
pair_of<T> both(std::common_type_t<T> value) {
  return {value, value};
}

template <class T>
float2 to_floats(pair_of<T> values) {
  return {float(values.x), float(values.y)};
}

template <class T>
pair_of<T> from_floats(float2 values) {
  return {T(values.x), T(values.y)};
}

// In a namespace of their own, so that a call of the user's `add` never finds these through its arguments.
namespace narrow {

#define SHEATH_ARITHMETIC(T)                                                                                           \
  inline T add(T a, T b) { return a + b; }                                                                             \
  inline T subtract(T a, T b) { return a - b; }                                                                        \
  inline T multiply(T a, T b) { return a * b; }                                                                        \
  inline T divide(T a, T b) { return a / b; }                                                                          \
  inline T negate(T a) { return -a; }
#define SHEATH_FUNCTIONS(T)                                                                                            \
  SHEATH_ARITHMETIC(T)                                                                                                 \
  SHEATH_ARITHMETIC(pair_of<T>)                                                                                        \
  inline T fused(T a, T b, T c) { return T(double(float(a)) * double(float(b)) + double(float(c))); }                  \
  inline T smaller(T a, T b) { return T(sycl::fmin(float(a), float(b))); }                                             \
  inline T larger(T a, T b) { return T(sycl::fmax(float(a), float(b))); }                                              \
  inline T magnitude(T a) { return T(sycl::fabs(float(a))); }                                                          \
  inline pair_of<T> smaller(pair_of<T> a, pair_of<T> b) { return {smaller(a.x, b.x), smaller(a.y, b.y)}; }             \
  inline pair_of<T> larger(pair_of<T> a, pair_of<T> b) { return {larger(a.x, b.x), larger(a.y, b.y)}; }                \
  inline pair_of<T> magnitude(pair_of<T> a) { return {magnitude(a.x), magnitude(a.y)}; }                               \
  inline pair_of<T> fused(pair_of<T> a, pair_of<T> b, pair_of<T> c) {                                                  \
    return {fused(a.x, b.x, c.x), fused(a.y, b.y, c.y)};                                                               \
  }

SHEATH_FUNCTIONS(half)
SHEATH_FUNCTIONS(bfloat16)

/// Has the sign of `a - b`, or is NaN if they are unordered.
template <class T>
float compare(T a, std::common_type_t<T> b) {
  return float(a) == float(b) ? 0.0F : float(a) - float(b);
}

template <class T, class Function>
T map(T value, Function function) {
  static_assert(sizeof(T) == 2, "convert this argument to half or bfloat16");
  return T(function(float(value)));
}

template <class T, class Function>
pair_of<T> map(pair_of<T> values, Function function) {
  return {map(values.x, function), map(values.y, function)};
}

/// For integers, the same name meant their mean, rounded down.
inline int add(int a, int b) { return sycl::hadd(a, b); }

} // namespace narrow
} // namespace sheath

#undef SHEATH_OPERATOR
#undef SHEATH_ARITHMETIC
#undef SHEATH_FUNCTIONS

#endif
