// What id and range have in common. Nothing here loops over dimensions, so kernels see plain arithmetic.
#pragma once

#include <sycl/detail/config.hpp>

namespace sycl::detail {

/// An id or a range whose elements are `element(0)`, `element(1)`, ...
template <class Index, class Element>
constexpr Index each_dimension(const Element &element) {
  if constexpr (Index::dimensions == 1)
    return Index(element(0));
  else if constexpr (Index::dimensions == 2)
    return Index(element(0), element(1));
  else
    return Index(element(0), element(1), element(2));
}

/// Whether a T may stand beside an Index in its operators. A bool beside an id<1> may not: that leaves
/// `i < n && data[i]` to the built-in operator, which does not evaluate its second operand needlessly.
template <class Index, class T>
inline constexpr bool is_index_operand =
    std::is_same_v<Index, T> || std::is_enum_v<T> ||
    (std::is_integral_v<T> && !(std::is_same_v<T, bool> && std::is_same_v<Index, id<1>>));
template <int D>
inline constexpr bool is_index_operand<id<D>, range<D>> = true;
template <int D, bool WithOffset>
inline constexpr bool is_index_operand<id<D>, item<D, WithOffset>> = true;

/// Both operands are deduced, so `i * 0.5f` converts the id and not the float.
template <class Index, class A, class B>
inline constexpr bool index_operands = (std::is_same_v<Index, A> && is_index_operand<Index, B>) ||
                                       (std::is_same_v<Index, B> && is_index_operand<Index, A>);

template <class T>
constexpr std::size_t index_element(const T &operand, [[maybe_unused]] int dimension) {
  if constexpr (std::is_class_v<T>)
    return operand[dimension];
  else
    return static_cast<std::size_t>(operand);
}

#define SHEATH_INDEX_BINARY(op)                                                                                        \
  template <class A, class B, when<index_operands<Self, A, B>> = 0>                                                    \
  friend constexpr Self operator op(const A &a, const B &b) noexcept {                                                 \
    return each_dimension<Self>([&](int d) { return std::size_t(index_element(a, d) op index_element(b, d)); });       \
  }
#define SHEATH_INDEX_COMPOUND(op)                                                                                      \
  SHEATH_INDEX_BINARY(op)                                                                                              \
  template <class B>                                                                                                   \
  friend constexpr auto operator op## = (Self & a, const B &b) noexcept -> decltype(a = a op b) {                      \
    return a = a op b;                                                                                                 \
  }

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): id and range inherit the constructors
template <class Self, int Dimensions>
class index {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "an index space has 1, 2 or 3 dimensions");

public:
  static constexpr int dimensions = Dimensions;

  /// Clang would fill the array in a loop, which keeps any object around it in memory and hides its pointers from proofs.
  constexpr index() noexcept { values_[0] = values_[Dimensions / 2] = values_[Dimensions - 1] = 0; }
  template <int D = Dimensions, when<D == 1> = 0>
  constexpr index(std::size_t a) noexcept : values_{a} {}
  template <int D = Dimensions, when<D == 2> = 0>
  constexpr index(std::size_t a, std::size_t b) noexcept : values_{a, b} {}
  template <int D = Dimensions, when<D == 3> = 0>
  constexpr index(std::size_t a, std::size_t b, std::size_t c) noexcept : values_{a, b, c} {}

  constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t &operator[](int dimension) noexcept { return values_[dimension]; }

  template <class A, class B, when<index_operands<Self, A, B>> = 0>
  friend constexpr bool operator==(const A &a, const B &b) noexcept {
    const auto same = [&](int d) { return d >= Dimensions || index_element(a, d) == index_element(b, d); };
    return same(0) && same(1) && same(2);
  }
  template <class A, class B, when<index_operands<Self, A, B>> = 0>
  friend constexpr bool operator!=(const A &a, const B &b) noexcept {
    return !(a == b);
  }

  SHEATH_INDEX_COMPOUND(+)
  SHEATH_INDEX_COMPOUND(-)
  SHEATH_INDEX_COMPOUND(*)
  SHEATH_INDEX_COMPOUND(/)
  SHEATH_INDEX_COMPOUND(%)
  SHEATH_INDEX_COMPOUND(<<)
  SHEATH_INDEX_COMPOUND(>>)
  SHEATH_INDEX_COMPOUND(&)
  SHEATH_INDEX_COMPOUND(|)
  SHEATH_INDEX_COMPOUND(^)
  SHEATH_INDEX_BINARY(&&)
  SHEATH_INDEX_BINARY(||)
  SHEATH_INDEX_BINARY(<)
  SHEATH_INDEX_BINARY(>)
  SHEATH_INDEX_BINARY(<=)
  SHEATH_INDEX_BINARY(>=)

  friend constexpr Self operator+(const Self &a) noexcept { return a; }
  friend constexpr Self operator-(const Self &a) noexcept { return 0 - a; }
  friend constexpr Self &operator++(Self &a) noexcept { return a += 1; }
  friend constexpr Self &operator--(Self &a) noexcept { return a -= 1; }
  friend constexpr Self operator++(Self &a, int) noexcept { return ++a - 1; }
  friend constexpr Self operator--(Self &a, int) noexcept { return --a + 1; }

private:
  std::size_t values_[Dimensions];
};
// NOLINTEND(bugprone-crtp-constructor-accessibility)

#undef SHEATH_INDEX_BINARY
#undef SHEATH_INDEX_COMPOUND

template <int Dimensions>
using number_if_1d = std::conditional_t<Dimensions == 1, std::size_t, not_a_number>;

} // namespace sycl::detail
