// sycl::half. It computes in float and rounds, which gives the correctly rounded result of + - * / and sqrt.
#pragma once

#include <sycl/detail/config.hpp>
#include <sycl/detail/standard.hpp>

#include <iosfwd>
#include <limits>

namespace sycl {
namespace detail {

#if defined(__SYCL_DEVICE_ONLY__) || defined(__F16C__)
constexpr float widened(_Float16 value) { return value; }
#else
// Without an instruction for them, these conversions would be calls that take tens of nanoseconds.

constexpr float widened(_Float16 value) {
  const std::uint32_t bits = __builtin_bit_cast(std::uint16_t, value), size = bits & 0x7fff;
  const std::uint32_t normal = ((size << 13) + ((size < 0x7c00 ? 112U : 224U) << 23)) | (size > 0x7c00 ? 1U << 22 : 0);
  const auto small = __builtin_bit_cast(std::uint32_t, static_cast<float>(size) * 0x1p-24F);
  return __builtin_bit_cast(float, (size < 0x400 ? small : normal) | (bits & 0x8000) << 16);
}

constexpr _Float16 narrowed(float value) {
  const auto bits = __builtin_bit_cast(std::uint32_t, value), size = bits & 0x7fff'ffff;
  std::uint32_t result = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
  if (size >= 0x477f'f000)
    result = size > 0x7f80'0000 ? 0x7e00 | (size >> 13 & 0x1ff) : 0x7c00;
  else if (size < 0x3880'0000) // the sum is rounded to a multiple of the least half
    result = __builtin_bit_cast(std::uint32_t, __builtin_bit_cast(float, size) + 0.5F) - 0x3f00'0000;
  return __builtin_bit_cast(_Float16, static_cast<std::uint16_t>(result | (bits >> 16 & 0x8000)));
}
#endif

template <class T>
constexpr _Float16 narrowed(T value) {
  return static_cast<_Float16>(value);
}

} // namespace detail

class half {
  template <class T>
  static constexpr bool is_operand = std::is_same_v<T, half> || std::is_integral_v<T>;
  template <class A, class B>
  static constexpr bool gives_half = detail::is_one_of<half, A, B> && is_operand<A> && is_operand<B>;

public:
  half() = default;
  template <class T, detail::when<std::is_arithmetic_v<T> || std::is_same_v<T, _Float16>> = 0>
  constexpr half(T value) noexcept : value_(detail::narrowed(value)) {}

  /// Comparisons, and arithmetic with a float or a double, go through this.
  constexpr operator float() const noexcept { return detail::widened(value_); }

#define SHEATH_HALF_OPERATOR(op)                                                                                       \
  template <class A, class B, detail::when<gives_half<A, B>> = 0>                                                      \
  friend constexpr half operator op(A a, B b) {                                                                        \
    return float(half(a)) op float(half(b));                                                                           \
  }                                                                                                                    \
  template <class B>                                                                                                   \
  constexpr half &operator op## = (const B &b) {                                                                       \
    return *this = *this op b;                                                                                         \
  }
  SHEATH_HALF_OPERATOR(+)
  SHEATH_HALF_OPERATOR(-)
  SHEATH_HALF_OPERATOR(*)
  SHEATH_HALF_OPERATOR(/)
#undef SHEATH_HALF_OPERATOR

  constexpr half operator+() const { return *this; }
  constexpr half operator-() const { return -float(*this); }
  constexpr half &operator++() { return *this += 1; }
  constexpr half &operator--() { return *this -= 1; }
  constexpr half operator++(int) {
    const half before = *this;
    ++*this;
    return before;
  }
  constexpr half operator--(int) {
    const half before = *this;
    --*this;
    return before;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in, half &read) {
    float value = 0;
    in >> value;
    read = value;
    return in;
  }

private:
  _Float16 value_;
};

} // namespace sycl

SHEATH_SYCL_HASH(sycl::half, object == 0 ? 0 : sycl::bit_cast<std::uint16_t>(object));

template <>
struct std::numeric_limits<sycl::half> : std::numeric_limits<float> {
  static constexpr int digits = 11, digits10 = 3, max_digits10 = 5;
  static constexpr int min_exponent = -13, min_exponent10 = -4, max_exponent = 16, max_exponent10 = 4;

  static constexpr sycl::half min() noexcept { return 0x1p-14F; }
  static constexpr sycl::half max() noexcept { return 65504; }
  static constexpr sycl::half lowest() noexcept { return -65504; }
  static constexpr sycl::half epsilon() noexcept { return 0x1p-10F; }
  static constexpr sycl::half round_error() noexcept { return 0.5F; }
  static constexpr sycl::half denorm_min() noexcept { return 0x1p-24F; }
  static constexpr sycl::half infinity() noexcept { return __builtin_inff(); }
  static constexpr sycl::half quiet_NaN() noexcept { return __builtin_nanf(""); }
  static constexpr sycl::half signaling_NaN() noexcept { return __builtin_nansf16(""); }
};
