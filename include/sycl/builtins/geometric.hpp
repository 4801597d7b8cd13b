// The geometric built-ins.
#pragma once

#include <sycl/builtins/common.hpp>

namespace sycl {
namespace detail {

/// A power of two that brings a vector's largest element near 1, so that its squares neither overflow nor vanish.
template <class T>
compute_t<T> length_scale(const T &p) {
  using real = compute_t<T>;
  const real large = sizeof(real) == 4 ? 0x1p50 : 0x1p500;
  const real factor = sizeof(real) == 4 ? 0x1p90 : 0x1p600;
  const real largest = fold([](real a, real b) { return scalar::fmax(a, b); }, fabs(p));
  return largest > large ? 1 / factor : largest < 1 / large ? factor : 1;
}

template <class T>
with_element<T, compute_t<T>> scaled(const T &p, compute_t<T> factor) {
  return map<with_element<T, compute_t<T>>>([&](compute_t<T> x) { return x * factor; }, p);
}

} // namespace detail

template <class A, class B, class T = detail::real_t<A, B>>
detail::element_t<T> dot(const A &p, const B &q) {
  using real = detail::compute_t<T>;
  return detail::fold([](real a, real b) { return a + b; },
                      detail::map<detail::with_element<T, real>>([](real a, real b) { return a * b; }, p, q));
}

template <class A, class B, class T = detail::real_t<A, B>>
T cross(const A &p, const B &q) {
  static_assert(detail::lanes_of<T> == 3 || detail::lanes_of<T> == 4, "a cross product is of 3 or 4 elements");
  T product(detail::element_t<T>(0));
  product[0] = p[1] * q[2] - p[2] * q[1];
  product[1] = p[2] * q[0] - p[0] * q[2];
  product[2] = p[0] * q[1] - p[1] * q[0];
  return product;
}

template <class A, class T = detail::real_t<A>>
detail::element_t<T> fast_length(const A &p) {
  return sqrt(dot(p, p));
}

template <class A, class T = detail::real_t<A>>
detail::element_t<T> length(const A &p) {
  const auto factor = detail::length_scale(T(p));
  return fast_length(detail::scaled(T(p), factor)) / factor;
}

template <class A, class T = detail::real_t<A>>
T fast_normalize(const A &p) {
  const detail::element_t<T> size = fast_length(p);
  return size == 0 ? T(p) : T(p / size);
}

template <class A, class T = detail::real_t<A>>
T normalize(const A &p) {
  return detail::map<T>([](auto x) { return x; }, fast_normalize(detail::scaled(T(p), detail::length_scale(T(p)))));
}

template <class A, class B, class T = detail::real_t<A, B>>
detail::element_t<T> distance(const A &p, const B &q) {
  return length(p - q);
}

template <class A, class B, class T = detail::real_t<A, B>>
detail::element_t<T> fast_distance(const A &p, const B &q) {
  return fast_length(p - q);
}

} // namespace sycl
