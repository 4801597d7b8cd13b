// The relational built-ins.
#pragma once

#include <sycl/builtins/math.hpp>

namespace sycl {

#define SHEATH_COMPARISON(name, test)                                                                                  \
  template <class A, class B, class T = detail::real_t<A, B>>                                                          \
  detail::mask_t<T> name(const A &x, const B &y) {                                                                     \
    return detail::map_test<T>([](detail::compute_t<T> a, detail::compute_t<T> b) { return test; }, x, y);             \
  }
SHEATH_COMPARISON(isequal, a == b)
SHEATH_COMPARISON(isnotequal, a != b)
SHEATH_COMPARISON(isgreater, a > b)
SHEATH_COMPARISON(isgreaterequal, a >= b)
SHEATH_COMPARISON(isless, a < b)
SHEATH_COMPARISON(islessequal, a <= b)
SHEATH_COMPARISON(islessgreater, __builtin_islessgreater(a, b))
SHEATH_COMPARISON(isordered, !__builtin_isunordered(a, b))
SHEATH_COMPARISON(isunordered, __builtin_isunordered(a, b))
#undef SHEATH_COMPARISON

#define SHEATH_CLASSIFICATION(name, test)                                                                              \
  template <class A, class T = detail::real_t<A>>                                                                      \
  detail::mask_t<T> name(const A &x) {                                                                                 \
    return detail::map_test<T>([](detail::compute_t<T> a) { return test; }, x);                                        \
  }
SHEATH_CLASSIFICATION(isfinite, __builtin_isfinite(a))
SHEATH_CLASSIFICATION(isinf, __builtin_isinf(a))
SHEATH_CLASSIFICATION(isnan, __builtin_isnan(a))
SHEATH_CLASSIFICATION(signbit, __builtin_signbit(a))
SHEATH_CLASSIFICATION(isnormal, __builtin_isfinite(a) && fabs(a) >= std::numeric_limits<detail::element_t<T>>::min())
#undef SHEATH_CLASSIFICATION

namespace detail {

/// A bool is itself, and an integer is its highest bit.
template <class T>
constexpr bool is_set(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return x;
  else
    return static_cast<std::make_signed_t<T>>(x) < 0;
}

/// An int for a vec, and a bool for the others.
template <class T>
using verdict_t = std::conditional_t<std::is_same_v<element_t<mask_t<T>>, bool>, bool, int>;

} // namespace detail

template <class A, class T = detail::integer_t<A>>
detail::verdict_t<T> any(const A &x) {
  return detail::is_set(detail::fold([](auto a, auto b) { return decltype(a)(a | b); }, x));
}

template <class A, class T = detail::integer_t<A>>
detail::verdict_t<T> all(const A &x) {
  return detail::is_set(detail::fold([](auto a, auto b) { return decltype(a)(a & b); }, x));
}

template <class A, class B, class C, class T = detail::number_t<A, B, C>>
T bitselect(const A &x, const B &y, const C &choice) {
  using element = detail::element_t<T>;
  using bits = detail::unsigned_of_size<sizeof(element)>;
  const auto merge = [](element a, element b, element c) {
    return bit_cast<element>(bits((bit_cast<bits>(a) & ~bit_cast<bits>(c)) | (bit_cast<bits>(b) & bit_cast<bits>(c))));
  };
  return detail::map<T>(merge, x, y, choice);
}

template <class A, class B, class C, class T = detail::number_t<A, B>, class = detail::integer_t<C>>
T select(const A &otherwise, const B &if_set, const C &choice) {
  using element = detail::element_t<T>;
  const auto pick = [](element a, element b, auto c) {
    return (detail::lanes_of<C> == 0 ? bool(c) : detail::is_set(c)) ? b : a;
  };
  return detail::map<T>(pick, otherwise, if_set, choice);
}

} // namespace sycl
