// The operators of vec, its swizzles and marray. Each takes two of one shape, or one and a scalar.
#pragma once

#include <sycl/detail/elementwise.hpp>

namespace sycl::detail::lanewise {

/// A base class, through which argument-dependent lookup finds the operators.
struct operand {};

template <class A, class B>
using result_t = std::enable_if_t<lanes_of<common_t<A, B>> != 0, common_t<A, B>>;

/// Wider than the element where that would be promoted to int, whose products can overflow.
template <class T>
using product_t = std::conditional_t<std::is_same_v<T, unsigned short>, unsigned, T>;

#define SHEATH_LANE_ARITHMETIC(op, Element)                                                                            \
  template <class A, class B, class T = result_t<A, B>, class E = Element,                                             \
            class = decltype(std::declval<E>() op std::declval<E>())>                                                  \
  constexpr T operator op(const A &a, const B &b) {                                                                    \
    return map<T>([](element_t<T> x, element_t<T> y) { return E(x) op E(y); }, a, b);                                  \
  }                                                                                                                    \
  template <class A, class B, when<std::is_same_v<value_t<plain_t<A>>, result_t<plain_t<A>, B>>> = 0>                  \
  constexpr auto operator op## = (A && a, const B &b)->decltype(a = a op b) {                                          \
    return a = a op b;                                                                                                 \
  }
SHEATH_LANE_ARITHMETIC(+, element_t<T>)
SHEATH_LANE_ARITHMETIC(-, element_t<T>)
SHEATH_LANE_ARITHMETIC(*, product_t<element_t<T>>)
SHEATH_LANE_ARITHMETIC(/, element_t<T>)
SHEATH_LANE_ARITHMETIC(%, element_t<T>)
SHEATH_LANE_ARITHMETIC(&, element_t<T>)
SHEATH_LANE_ARITHMETIC(|, element_t<T>)
SHEATH_LANE_ARITHMETIC(^, element_t<T>)
SHEATH_LANE_ARITHMETIC(<<, element_t<T>)
SHEATH_LANE_ARITHMETIC(>>, element_t<T>)
#undef SHEATH_LANE_ARITHMETIC

#define SHEATH_LANE_TEST(op)                                                                                           \
  template <class A, class B, class T = result_t<A, B>>                                                                \
  constexpr mask_t<T> operator op(const A &a, const B &b) {                                                            \
    return map_test<T>([](element_t<T> x, element_t<T> y) { return x op y; }, a, b);                                   \
  }
SHEATH_LANE_TEST(==)
SHEATH_LANE_TEST(!=)
SHEATH_LANE_TEST(<)
SHEATH_LANE_TEST(>)
SHEATH_LANE_TEST(<=)
SHEATH_LANE_TEST(>=)
SHEATH_LANE_TEST(&&)
SHEATH_LANE_TEST(||)
#undef SHEATH_LANE_TEST

#define SHEATH_LANE_UNARY(op)                                                                                          \
  template <class A, class T = result_t<A, A>, class = decltype(op std::declval<element_t<T>>())>                      \
  constexpr T operator op(const A &a) {                                                                                \
    return map<T>([](element_t<T> x) { return op x; }, a);                                                             \
  }
SHEATH_LANE_UNARY(+)
SHEATH_LANE_UNARY(-)
SHEATH_LANE_UNARY(~)
#undef SHEATH_LANE_UNARY

template <class A, class T = result_t<A, A>>
constexpr mask_t<T> operator!(const A &a) {
  return map_test<T>([](element_t<T> x) { return !x; }, a);
}

#define SHEATH_LANE_STEP(op, compound)                                                                                 \
  template <class A>                                                                                                   \
  constexpr auto operator op(A &&a)->decltype(lanewise::operator compound(a, 1)) {                                     \
    return a compound 1;                                                                                               \
  }                                                                                                                    \
  template <class A, class T = result_t<plain_t<A>, plain_t<A>>>                                                       \
  constexpr T operator op(A &&a, int) {                                                                                \
    const T before = a;                                                                                                \
    a compound 1;                                                                                                      \
    return before;                                                                                                     \
  }
SHEATH_LANE_STEP(++, +=)
SHEATH_LANE_STEP(--, -=)
#undef SHEATH_LANE_STEP

/// Lane number `Lane` of a list of scalars and vectors, laid end to end.
template <std::size_t Lane, class First, class... Rest>
constexpr auto joined_lane(const First &first, const Rest &...rest) {
  constexpr std::size_t length = lanes_of<First> == 0 ? 1 : lanes_of<First>;
  if constexpr (Lane < length)
    return lane(first, Lane);
  else
    return joined_lane<Lane - length>(rest...);
}

/// A list of scalars needs no `joined_lane`, whose instances grow with the square of its length.
struct one_lane_each {};
template <std::size_t Lanes, class... Parts>
using lanes_to_join =
    std::conditional_t<((lanes_of<Parts> == 0) && ...), one_lane_each, std::make_index_sequence<Lanes>>;

/// Whether such a list makes exactly `Lanes` elements of type T.
template <class T, std::size_t Lanes, class... Parts>
inline constexpr bool joins_to =
    (0 + ... + (lanes_of<Parts> == 0 ? 1 : lanes_of<Parts>)) == Lanes &&
    ((lanes_of<Parts> == 0 ? std::is_convertible_v<Parts, T> : std::is_same_v<element_t<Parts>, T>) && ...);

} // namespace sycl::detail::lanewise
