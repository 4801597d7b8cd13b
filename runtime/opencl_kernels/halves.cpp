// `half` as its 16 bits, since many drivers lack the type. Each conversion rounds to the nearest, and a tie to even.
#include <cstdint>

namespace sheath::runtime {
namespace {

template <class Bits, int Fraction, int Bias>
std::uint32_t narrow(Bits bits) {
  constexpr int width = 8 * sizeof(Bits), dropped = Fraction - 10;
  constexpr Bits one = 1, infinite = Bits{2 * Bias + 1} << Fraction;
  const Bits size = bits & ~(one << (width - 1));
  const int exponent = static_cast<int>(size >> Fraction) - Bias + 15;
  // A subnormal result loses more bits. The others keep their exponent, into which rounding may carry.
  const int lost = exponent >= 1 ? dropped : exponent >= -11 ? dropped + 1 - exponent : dropped + 12;
  const Bits whole =
      exponent >= 1 ? size - (Bits{Bias - 15} << Fraction) : size % (one << Fraction) + (one << Fraction);
  const Bits rounded = (whole + (one << (lost - 1)) - 1 + (whole >> lost & 1)) >> lost;
  const auto sign = static_cast<std::uint32_t>(bits >> (width - 16)) & 0x8000;
  return sign | (size > infinite ? 0x7e00 : exponent > 30 ? 0x7c00 : static_cast<std::uint32_t>(rounded));
}

} // namespace

extern "C" {

float sheath_widen_half(std::uint32_t bits) {
  const std::uint32_t size = bits & 0x7fff;
  const auto subnormal = __builtin_bit_cast(std::uint32_t, static_cast<float>(size) * 0x1p-24F);
  const std::uint32_t normal = (size << 13) + (size >= 0x7c00 ? 224U << 23 : 112U << 23);
  return __builtin_bit_cast(float, (bits & 0x8000) << 16 | (size < 0x400 ? subnormal : normal));
}

std::uint32_t sheath_narrow_float(float value) {
  return narrow<std::uint32_t, 23, 127>(__builtin_bit_cast(std::uint32_t, value));
}

std::uint32_t sheath_narrow_double(double value) {
  return narrow<std::uint64_t, 52, 1023>(__builtin_bit_cast(std::uint64_t, value));
}

/// `a * b + c` for halves, as a float that narrows as the exact result would: an inexact sum is rounded to odd.
float sheath_fuse_halves(float a, float b, float c) {
  const float product = a * b, sum = product + c; // the product is exact
  const float part = sum - product, error = (product - (sum - part)) + (c - part);
  const auto bits = __builtin_bit_cast(std::uint32_t, sum);
  const bool moves = (error < 0 || error > 0) && bits % 2 == 0;
  return __builtin_bit_cast(float, !moves ? bits : (error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

} // extern "C"
} // namespace sheath::runtime
