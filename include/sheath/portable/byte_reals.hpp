// 8-bit floating point, which is only stored and converted.
// Provides: byte_reals
#ifndef SHEATH_BYTE_REALS_HPP
#define SHEATH_BYTE_REALS_HPP

#include "halves.hpp"

namespace sheath::byte_reals {

enum overflow { to_nan_or_infinity, to_largest };
enum format { e4m3, e5m2 };

/// Rounds to nearest.
template <class From>
unsigned char encode(std::common_type_t<From> value, overflow policy, format kind) {
  const float real = rounded::to_odd_float(value);
  const unsigned fraction = kind == e4m3 ? 3 : 2, bias = kind == e4m3 ? 7 : 15, largest = kind == e4m3 ? 0x7e : 0x7b;
  const unsigned bits = sycl::bit_cast<unsigned>(real) & 0x7fffffff, dropped = 23 - fraction;
  const unsigned normal =
      ((bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped) - ((127 - bias) << fraction);
  // A sum with this number has the spacing of the subnormal ones.
  const unsigned ruler = (127 + 24 - bias - fraction) << 23;
  const unsigned subnormal = sycl::bit_cast<unsigned>(sycl::fabs(real) + sycl::bit_cast<float>(ruler)) - ruler;
  const unsigned code =
      sycl::min(bits < (128 - bias) << 23 ? subnormal : normal, largest + (policy == to_largest ? 0 : 1));
  return bits > 0x7f800000 ? 0x7f : static_cast<unsigned char>(code | (sycl::bit_cast<unsigned>(real) >> 24 & 0x80));
}

template <class Pair>
unsigned short encode_pair(Pair values, overflow policy, format kind) {
  using part = decltype(values.x);
  return static_cast<unsigned short>(encode<part>(values.x, policy, kind) | encode<part>(values.y, policy, kind) << 8);
}

inline narrow_bits<half> decode(unsigned char code, format kind) {
  if ((code & 0x7f) > (kind == e4m3 ? 0x7e : 0x7c))
    return {0x7fff};
  if (kind == e5m2)
    return {static_cast<unsigned short>(code << 8)};
  return half(narrow_bits<half>{static_cast<unsigned short>((code & 0x80) << 8 | (code & 0x7f) << 7)}) * half(256.0F);
}

inline narrow_pair_bits<half> decode_pair(unsigned short codes, format kind) {
  return {decode(codes & 0xff, kind).x, decode(codes >> 8, kind).x};
}

template <format Kind>
struct number {
  unsigned char __x; // NOLINT(bugprone-reserved-identifier): programs use this name

  number() = default;
  template <class T>
  explicit number(T value) : __x(encode<T>(value, to_largest, Kind)) {}

  explicit operator half() const { return decode(__x, Kind); }
  explicit operator bfloat16() const { return bfloat16(half(*this)); }
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  explicit operator T() const {
    return T(float(half(*this)));
  }
};

using e4m3_number = number<e4m3>;
using e5m2_number = number<e5m2>;

} // namespace sheath::byte_reals

#endif
