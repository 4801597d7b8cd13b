// Integers wide enough for any machine word, and ranges of them.
#pragma once

#include <algorithm>
#include <string>

namespace sheath::verify {

using wide = __int128;

constexpr wide power_of_two(unsigned exponent) { return wide{1} << exponent; }

/// An end of an interval at this magnitude stands for no bound at all.
inline constexpr wide unbounded = power_of_two(120);

constexpr wide magnitude(wide value) { return value < 0 ? -value : value; }
constexpr bool is_power_of_two(wide value) { return value > 0 && (value & (value - 1)) == 0; }

/// Division that rounds down, and its remainder. The divisor is positive.
constexpr wide floor_divide(wide value, wide divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }
constexpr wide floor_modulo(wide value, wide divisor) { return value - floor_divide(value, divisor) * divisor; }

wide common_divisor(wide a, wide b);

/// The number of binary digits of a value that is not negative.
unsigned bit_length(wide value);

std::string to_string(wide value);

/// The integers from `low` to `high`, both included.
struct interval {
  wide low = -unbounded;
  wide high = unbounded;

  static constexpr interval of_unsigned(unsigned bits) { return {0, power_of_two(bits) - 1}; }
  static constexpr interval of_signed(unsigned bits) { return {-power_of_two(bits - 1), power_of_two(bits - 1) - 1}; }
  static constexpr interval of_word(unsigned bits, bool is_signed) {
    return is_signed ? of_signed(bits) : of_unsigned(bits);
  }

  bool is_point() const { return low == high && is_finite(); }
  bool is_empty() const { return low > high; }
  bool is_finite() const { return low > -unbounded && high < unbounded; }
  bool contains(wide value) const { return low <= value && value <= high; }
  bool contains(interval other) const { return low <= other.low && other.high <= high; }
  wide nearest(wide value) const { return std::max(low, std::min(high, value)); }

  bool operator==(const interval &) const = default;
};

interval operator+(interval a, interval b);
interval operator*(interval a, interval b);
inline interval hull(interval a, interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
inline interval intersection(interval a, interval b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }

/// The quotients, rounded down. A divisor below 1 counts as 1.
interval floor_divide(interval dividend, interval divisor);

} // namespace sheath::verify
