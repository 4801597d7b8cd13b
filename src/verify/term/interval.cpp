#include "verify/term/interval.hpp"

#include <utility>

namespace sheath::verify {
namespace {

wide saturated(wide value) { return std::clamp(value, -unbounded, unbounded); }

wide saturated_product(wide a, wide b) {
  wide product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? unbounded : -unbounded;
  return saturated(product);
}

} // namespace

wide common_divisor(wide a, wide b) {
  while (b != 0)
    a = std::exchange(b, a % b);
  return magnitude(a);
}

unsigned bit_length(wide value) {
  unsigned length = 0;
  for (; value > 0; value >>= 1)
    ++length;
  return length;
}

std::string to_string(wide value) {
  if (value < 0)
    return "-" + to_string(-value);
  return (value > 9 ? to_string(value / 10) : "") + static_cast<char>('0' + value % 10);
}

interval operator+(interval a, interval b) {
  return {std::min(a.low, b.low) <= -unbounded ? -unbounded : saturated(a.low + b.low),
          std::max(a.high, b.high) >= unbounded ? unbounded : saturated(a.high + b.high)};
}

interval operator*(interval a, interval b) {
  const auto [low, high] = std::minmax({saturated_product(a.low, b.low), saturated_product(a.low, b.high),
                                        saturated_product(a.high, b.low), saturated_product(a.high, b.high)});
  return {low, high};
}

interval floor_divide(interval dividend, interval divisor) {
  const wide least = std::max<wide>(divisor.low, 1);
  const wide most = std::max<wide>(divisor.high, 1);
  return {dividend.low <= -unbounded ? -unbounded : floor_divide(dividend.low, dividend.low < 0 ? least : most),
          dividend.high >= unbounded ? unbounded : floor_divide(dividend.high, dividend.high < 0 ? most : least)};
}

} // namespace sheath::verify
