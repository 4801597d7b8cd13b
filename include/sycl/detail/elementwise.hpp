// Applying a scalar function to scalars, vecs, swizzles and marrays alike. Nothing here loops, so kernels see plain
// arithmetic on values.
#pragma once

#include <sycl/half.hpp>

namespace sycl::detail {

/// Describes a scalar. The vector types specialise it.
template <class T>
struct shape {
  static constexpr std::size_t lanes = 0;
  using element = T;
  template <class U>
  using with = U;    ///< the same shape with another element
  using mask = bool; ///< what a comparison gives
};

template <class T>
inline constexpr std::size_t lanes_of = shape<T>::lanes;
template <class T>
using element_t = typename shape<T>::element;
template <class T, class U>
using with_element = typename shape<T>::template with<U>;
template <class T>
using value_t = with_element<T, element_t<T>>; ///< a vec for a swizzle
template <class T>
using mask_t = typename shape<T>::mask;

template <class T>
inline constexpr bool is_real = is_one_of<T, float, double, half>;
template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<T> || std::is_same_v<T, half>;

/// The type in which two operands meet: the longer vector, or else the wider number. It is void if there is none.
/// A half does not meet an integer: found by its namespace, a built-in would then hide the program's own function.
template <class A, class B>
constexpr auto meet() {
  if constexpr (lanes_of<A> < lanes_of<B>)
    return meet<B, A>();
  else if constexpr (lanes_of<A> != 0) {
    constexpr bool is_scalar =
        lanes_of<B> < lanes_of<A> && lanes_of<B> <= 1 && std::is_convertible_v<element_t<B>, element_t<A>>;
    return identity<std::conditional_t<is_scalar || std::is_same_v<value_t<A>, value_t<B>>, value_t<A>, void>>{};
  } else if constexpr (!is_number<A> || !is_number<B> ||
                       (is_one_of<half, A, B> && (std::is_integral_v<A> || std::is_integral_v<B>)))
    return identity<void>{};
  else if constexpr (std::is_same_v<A, B>)
    return identity<A>{};
  else
    return identity<decltype(std::declval<A>() + std::declval<B>())>{};
}

template <class... Operands>
struct common {
  using type = void;
};
template <class A>
struct common<A> : decltype(meet<A, A>()) {};
template <class A, class B, class... Rest>
struct common<A, B, Rest...> : common<typename decltype(meet<A, B>())::type, Rest...> {};
template <class... Operands>
using common_t = typename common<Operands...>::type;

/// The result of a function of these operands, if it is made of reals, of integers, or of either.
template <class... A>
using real_t = std::enable_if_t<is_real<element_t<common_t<A...>>>, common_t<A...>>;
template <class... A>
using integer_t = std::enable_if_t<std::is_integral_v<element_t<common_t<A...>>>, common_t<A...>>;
template <class... A>
using number_t = std::enable_if_t<is_number<element_t<common_t<A...>>>, common_t<A...>>;

/// The type in which an element is computed.
template <class T>
using compute_t = std::conditional_t<std::is_same_v<element_t<T>, half>, float, element_t<T>>;

/// An operand's value in one lane. A scalar has the same in all. The lane is no template argument, since an instance for
/// each would be slow to compile; it is a constant once the call is inlined.
template <class T>
constexpr element_t<T> lane(const T &operand, [[maybe_unused]] int index) {
  if constexpr (lanes_of<T> == 0)
    return operand;
  else
    return operand[lanes_of<T> == 1 ? 0 : index];
}

template <class Result, class Function, std::size_t... Lanes, class... A>
constexpr Result map_lanes(const Function &function, std::index_sequence<Lanes...> /*lanes*/, const A &...operands) {
  const auto in_lane = [&](int index) { return static_cast<element_t<Result>>(function(lane(operands, index)...)); };
  return Result{in_lane(Lanes)...};
}

template <class Result, class Function, class... A>
constexpr Result map(const Function &function, const A &...operands) {
  if constexpr (lanes_of<Result> == 0)
    return static_cast<Result>(function(operands...));
  else
    return map_lanes<Result>(function, std::make_index_sequence<lanes_of<Result>>(), operands...);
}

/// For a function that gives a bool. A vec's true is -1.
template <class Operand, class Test, class... A>
constexpr mask_t<Operand> map_test(const Test &test, const A &...operands) {
  return map<mask_t<Operand>>([&](auto... x) { return test(x...) ? -1 : 0; }, operands...);
}

template <class Function, class T, std::size_t... Lanes>
constexpr auto fold_lanes(const Function &combine, const T &operand, std::index_sequence<0, Lanes...> /*lanes*/) {
  element_t<T> result = lane(operand, 0);
  ((result = combine(result, lane(operand, Lanes))), ...);
  return result;
}

/// Combines the lanes from the first to the last.
template <class Function, class T>
constexpr element_t<T> fold(const Function &combine, const T &operand) {
  return fold_lanes(combine, operand, std::make_index_sequence<lanes_of<T> == 0 ? 1 : lanes_of<T>>());
}

} // namespace sycl::detail

/// Defines `sycl::name` for operands of one shape, from `detail::scalar::name`. `kind` is real_t, integer_t or number_t.
#define SHEATH_SYCL_ELEMENTWISE(kind, name)                                                                            \
  template <class... A, class T = detail::kind<A...>, class C = detail::compute_t<T>,                                  \
            class = decltype(detail::scalar::name(std::declval<std::conditional_t<true, C, A>>()...))>                 \
  T name(const A &...operands) {                                                                                       \
    return detail::map<T>([](auto... x) { return detail::scalar::name(static_cast<C>(x)...); }, operands...);          \
  }
