// sycl::half. It computes in float and rounds, which gives the correctly rounded result of + - * / and sqrt.
#pragma once

#include <sycl/detail/config.hpp>
#include <sycl/detail/standard.hpp>

#include <iosfwd>
#include <limits>

namespace sycl {

class half {
  template <class T>
  static constexpr bool is_operand = std::is_same_v<T, half> || std::is_integral_v<T>;
  template <class A, class B>
  static constexpr bool gives_half = detail::is_one_of<half, A, B> && is_operand<A> && is_operand<B>;

public:
  half() = default;
  template <class T, detail::when<std::is_arithmetic_v<T> || std::is_same_v<T, _Float16>> = 0>
  constexpr half(T value) noexcept : value_(static_cast<_Float16>(value)) {}

  /// Comparisons, and arithmetic with a float or a double, go through this.
  constexpr operator float() const noexcept { return value_; }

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
