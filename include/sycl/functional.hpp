// The function objects of reductions and scans, and their identities.
#pragma once

#include <sycl/detail/elementwise.hpp>

namespace sycl {

// The standard library's objects mean the same, so a program may use either.
template <class T = void>
using plus = std::plus<T>;
template <class T = void>
using multiplies = std::multiplies<T>;
template <class T = void>
using bit_and = std::bit_and<T>;
template <class T = void>
using bit_or = std::bit_or<T>;
template <class T = void>
using bit_xor = std::bit_xor<T>;

// Without a type, a logical one gives what its operator does, which for vectors is a mask.
#define SHEATH_FUNCTION_OBJECT(name, result, is_lanewise)                                                              \
  template <class T = void>                                                                                            \
  struct name;                                                                                                         \
  template <>                                                                                                          \
  struct name<void> {                                                                                                  \
    template <class A, class B>                                                                                        \
    constexpr auto operator()(const A &x, const B &y) const {                                                          \
      if constexpr ((is_lanewise) && detail::lanes_of<A> != 0)                                                         \
        return detail::map<detail::common_t<A, B>>(*this, x, y);                                                       \
      else                                                                                                             \
        return result;                                                                                                 \
    }                                                                                                                  \
  };                                                                                                                   \
  template <class T>                                                                                                   \
  struct name {                                                                                                        \
    constexpr T operator()(const T &x, const T &y) const { return detail::map<T>(name<void>(), x, y); }                \
  }
SHEATH_FUNCTION_OBJECT(logical_and, x &&y, false);
SHEATH_FUNCTION_OBJECT(logical_or, x || y, false);
SHEATH_FUNCTION_OBJECT(minimum, y < x ? y : x, true);
SHEATH_FUNCTION_OBJECT(maximum, x < y ? y : x, true);
#undef SHEATH_FUNCTION_OBJECT

namespace detail {

template <class Operation, template <class> class Family>
inline constexpr bool is_operation = false;
template <class T, template <class> class Family>
inline constexpr bool is_operation<Family<T>, Family> = true;

/// The identity for one element, or void.
template <class Operation, class T>
constexpr auto identity_of() {
  using limits = std::numeric_limits<T>;
  constexpr bool integral = std::is_integral_v<T>;
  constexpr bool boolean = std::is_same_v<T, bool>;
  if constexpr (!is_number<T>)
    return;
  else if constexpr (is_operation<Operation, std::plus> ||
                     (boolean && (is_operation<Operation, logical_or> || is_operation<Operation, std::logical_or>)) ||
                     (integral && (is_operation<Operation, std::bit_or> || is_operation<Operation, std::bit_xor>)))
    return T(0);
  else if constexpr (is_operation<Operation, std::multiplies> ||
                     (boolean && (is_operation<Operation, logical_and> || is_operation<Operation, std::logical_and>)))
    return T(1);
  else if constexpr (integral && is_operation<Operation, std::bit_and>)
    return T(-1);
  else if constexpr (is_operation<Operation, minimum>)
    return integral ? limits::max() : limits::infinity();
  else if constexpr (is_operation<Operation, maximum>)
    return integral ? limits::lowest() : T(-limits::infinity());
}

} // namespace detail

template <class Operation, class T>
struct has_known_identity
    : std::negation<std::is_void<
          decltype(detail::identity_of<std::remove_cv_t<Operation>, detail::element_t<std::remove_cv_t<T>>>())>> {};
template <class Operation, class T>
inline constexpr bool has_known_identity_v = has_known_identity<Operation, T>::value;

template <class Operation, class T>
struct known_identity {
  static constexpr T value =
      T(detail::identity_of<std::remove_cv_t<Operation>, detail::element_t<std::remove_cv_t<T>>>());
};
template <class Operation, class T>
inline constexpr T known_identity_v = known_identity<Operation, T>::value;

} // namespace sycl
