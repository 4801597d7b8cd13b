// Arithmetic on the four bytes or the two halves of a word. `Part` is the type of one of them.
// Provides: packed
#ifndef SHEATH_PACKED_HPP
#define SHEATH_PACKED_HPP

#include "core.hpp"

#include <limits>
#include <type_traits>

namespace sheath::packed {

template <class Part>
int part_of(unsigned word, unsigned index) {
  return Part(word >> (8 * sizeof(Part) * index));
}

template <class Part>
int clamped(int value) {
  return sycl::clamp(value, int(std::numeric_limits<Part>::min()), int(std::numeric_limits<Part>::max()));
}

#define SHEATH_PACKED(name, result)                                                                                    \
  template <class Part>                                                                                                \
  unsigned name(unsigned first, unsigned second = 0) {                                                                 \
    unsigned word = 0;                                                                                                 \
    for (unsigned i = 0; i < 4 / sizeof(Part); ++i) {                                                                  \
      [[maybe_unused]] const int a = part_of<Part>(first, i), b = part_of<Part>(second, i);                            \
      word |= unsigned(std::make_unsigned_t<Part>(result)) << (8 * sizeof(Part) * i);                                  \
    }                                                                                                                  \
    return word;                                                                                                       \
  }
#define SHEATH_RELATION(name, op) SHEATH_PACKED(mask_##name, -(a op b)) SHEATH_PACKED(flag_##name, a op b)

SHEATH_PACKED(add, a + b)
SHEATH_PACKED(subtract, a - b)
SHEATH_PACKED(negate, -a)
SHEATH_PACKED(distance, a < b ? b - a : a - b)
SHEATH_PACKED(add_clamped, clamped<Part>(a + b))
SHEATH_PACKED(subtract_clamped, clamped<Part>(a - b))
SHEATH_PACKED(negate_clamped, clamped<Part>(-a))
SHEATH_PACKED(distance_clamped, clamped<Part>(a < b ? b - a : a - b))
SHEATH_PACKED(mean_down, (a + b) >> 1)
SHEATH_PACKED(mean_outward, (a + b + (a + b < 0 ? 0 : 1)) >> 1)
SHEATH_PACKED(smaller, a < b ? a : b)
SHEATH_PACKED(larger, a < b ? b : a)
SHEATH_RELATION(eq, ==)
SHEATH_RELATION(ne, !=)
SHEATH_RELATION(lt, <)
SHEATH_RELATION(le, <=)
SHEATH_RELATION(gt, >)
SHEATH_RELATION(ge, >=)

#undef SHEATH_PACKED
#undef SHEATH_RELATION

template <class Part>
unsigned total_distance(unsigned first, unsigned second) {
  unsigned total = 0;
  for (unsigned i = 0; i < 4 / sizeof(Part); ++i)
    total += part_of<std::make_unsigned_t<Part>>(distance<Part>(first, second), i);
  return total;
}

/// Adds the products of the parts of `a`, each of `Size` bytes, with the bytes of `b` from number `First` on.
/// The operands are words or vectors, and their signs are those of their types.
template <unsigned Size, unsigned First, class A, class B, class Sum>
auto dot(A a, B b, Sum sum) {
  const auto is_signed = [](auto operand) {
    if constexpr (std::is_class_v<decltype(operand)>)
      return std::is_signed<decltype(operand.x)>();
    else
      return std::is_signed<decltype(+operand)>();
  };
  const auto word_of = [](auto operand) {
    if constexpr (std::is_class_v<decltype(operand)>)
      return sycl::bit_cast<unsigned>(operand);
    else
      return unsigned(operand);
  };
  constexpr bool with_sign =
      int(decltype(is_signed(a))::value) + int(decltype(is_signed(b))::value) + int(std::is_signed_v<decltype(+sum)>) >
      1;
  using byte = std::conditional_t<with_sign, signed char, unsigned char>;
  using part = std::conditional_t<Size == 1, byte, std::conditional_t<with_sign, short, unsigned short>>;
  auto total = unsigned(sum);
  for (unsigned i = 0; i < 4 / Size; ++i)
    total += unsigned(part_of<part>(word_of(a), i) * part_of<byte>(word_of(b), First + i));
  return std::conditional_t<with_sign, int, unsigned>(total);
}

} // namespace sheath::packed

#endif
