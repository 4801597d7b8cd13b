// Functions of 16-bit reals. Each also takes pairs, and then works on both parts.
// Provides: narrow
#ifndef SHEATH_NARROW_HPP
#define SHEATH_NARROW_HPP

#include "halves.hpp"

namespace sheath::narrow {

template <class T, class Function>
T map(T value, Function function) {
  return T(function(float(value)));
}

template <int Digits, class Function>
auto map(sheath_narrow_pair<Digits> values, Function function) {
  return sheath_narrow_pair<Digits>{map(values.x, function), map(values.y, function)};
}

/// Has the sign of `a - b`, or is NaN if they are unordered.
template <class A, class B>
float compare(A a, B b) {
  using type = std::conditional_t<std::is_class_v<A>, A, std::conditional_t<std::is_class_v<B>, B, half>>;
  const float first = type(a), second = type(b);
  return first == second ? 0.0F : first - second;
}

/// `a * b + c`, ready to be rounded to 16 bits. The product is exact.
inline float fused_as_float(float a, float b, float c) {
  const float product = a * b;
  return rounded::made_odd(sycl::fma(a, b, c), rounded::error_of_sum(product, c));
}

inline half fused(half a, half b, half c) {
#if defined(__SHEATH__) && defined(__SYCL_DEVICE_ONLY__)
  return sycl::bit_cast<half>(
      __builtin_fmaf16(sycl::bit_cast<_Float16>(a), sycl::bit_cast<_Float16>(b), sycl::bit_cast<_Float16>(c)));
#else
  return fused_as_float(a, b, c);
#endif
}
inline bfloat16 fused(bfloat16 a, bfloat16 b, bfloat16 c) { return fused_as_float(a, b, c); }

template <int Digits>
auto fused(sheath_narrow_pair<Digits> a, sheath_narrow_pair<Digits> b, sheath_narrow_pair<Digits> c) {
  return sheath_narrow_pair<Digits>{fused(a.x, b.x, c.x), fused(a.y, b.y, c.y)};
}

// In `result`, the operands are floats. A plain number that is passed counts as a half.
#define SHEATH_UNARY(name, result)                                                                                     \
  template <class T>                                                                                                   \
  auto name(T value) {                                                                                                 \
    return map(std::conditional_t<std::is_class_v<T>, T, half>(value), [](float a) { return result; });                \
  }
#define SHEATH_BINARY_OF(T, name, result)                                                                              \
  inline T name(T first, T second) {                                                                                   \
    const float a = first, b = second;                                                                                 \
    return result;                                                                                                     \
  }                                                                                                                    \
  inline pair_of<T> name(pair_of<T> a, pair_of<T> b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define SHEATH_BINARY(name, result) SHEATH_BINARY_OF(half, name, result) SHEATH_BINARY_OF(bfloat16, name, result)

SHEATH_UNARY(negate, -a)
SHEATH_UNARY(magnitude, sycl::fabs(a))
SHEATH_UNARY(reciprocal, 1 / a)
SHEATH_UNARY(saturate, a > 0 ? sycl::fmin(a, 1.0F) : 0.0F)
SHEATH_UNARY(rectify, a <= 0 ? 0.0F : a)
SHEATH_UNARY(flag_nan, sycl::isnan(a) ? 1.0F : 0.0F)
SHEATH_UNARY(sqrt, sycl::sqrt(a))
SHEATH_UNARY(rsqrt, sycl::rsqrt(a))
SHEATH_UNARY(exp, sycl::exp(a))
SHEATH_UNARY(exp2, sycl::exp2(a))
SHEATH_UNARY(exp10, sycl::exp10(a))
SHEATH_UNARY(log, sycl::log(a))
SHEATH_UNARY(log2, sycl::log2(a))
SHEATH_UNARY(log10, sycl::log10(a))
SHEATH_UNARY(sin, sycl::sin(a))
SHEATH_UNARY(cos, sycl::cos(a))
SHEATH_UNARY(tanh, sycl::tanh(a))
SHEATH_UNARY(floor, sycl::floor(a))
SHEATH_UNARY(ceil, sycl::ceil(a))
SHEATH_UNARY(trunc, sycl::trunc(a))
SHEATH_UNARY(rint, sycl::rint(a))
SHEATH_BINARY(add, a + b)
SHEATH_BINARY(subtract, a - b)
SHEATH_BINARY(multiply, a *b)
SHEATH_BINARY(divide, a / b)
SHEATH_BINARY(smaller, sycl::fmin(a, b))
SHEATH_BINARY(larger, sycl::fmax(a, b))
SHEATH_BINARY(smaller_or_nan, sycl::isunordered(a, b) ? a + b : sycl::fmin(a, b))
SHEATH_BINARY(larger_or_nan, sycl::isunordered(a, b) ? a + b : sycl::fmax(a, b))

#undef SHEATH_UNARY
#undef SHEATH_BINARY_OF
#undef SHEATH_BINARY

/// For integers, the same name meant their mean, rounded down.
inline int add(int a, int b) { return sycl::hadd(a, b); }

/// 1 or -1 for an infinity, and 0 for all else.
inline int infinity_sign(float a) { return sycl::isinf(a) ? (a > 0 ? 1 : -1) : 0; }

/// A relation is the set of outcomes for which it holds.
enum outcome { less = 1, equal = 2, greater = 4, unordered = 8 };

template <int Relation, class A, class B>
bool holds(A a, B b) {
  const float order = compare(a, b);
  return (Relation & (order < 0 ? less : order > 0 ? greater : order == 0 ? equal : unordered)) != 0;
}

template <int Relation, class Pair>
bool both_hold(Pair a, Pair b) {
  return holds<Relation>(a.x, b.x) && holds<Relation>(a.y, b.y);
}

template <int Relation, class Pair>
Pair flags(Pair a, Pair b) {
  return {holds<Relation>(a.x, b.x) ? 1.0F : 0.0F, holds<Relation>(a.y, b.y) ? 1.0F : 0.0F};
}

template <int Relation, class Pair>
unsigned masks(Pair a, Pair b) {
  return (holds<Relation>(a.x, b.x) ? 0xffffU : 0U) | (holds<Relation>(a.y, b.y) ? 0xffff0000U : 0U);
}

template <class Pair>
Pair swapped(Pair a) {
  return {a.y, a.x};
}

/// `a * b + c` for complex numbers.
template <class Pair>
Pair fused_complex(Pair a, Pair b, Pair c) {
  return {fused(-a.y, b.y, fused(a.x, b.x, c.x)), fused(a.y, b.x, fused(a.x, b.y, c.y))};
}

} // namespace sheath::narrow

#endif
