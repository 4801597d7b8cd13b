// sycl::marray: a fixed-size array with arithmetic.
#pragma once

#include <sycl/detail/lane_operators.hpp>

namespace sycl {

template <class T, std::size_t N>
class marray;

template <class T, std::size_t N>
struct detail::shape<marray<T, N>> {
  static constexpr std::size_t lanes = N;
  using element = T;
  template <class U>
  using with = marray<U, N>;
  using mask = marray<bool, N>;
};

template <class T, std::size_t N>
class marray : detail::lanewise::operand {
public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;

  constexpr marray() : elements_{} {}
  explicit constexpr marray(const T &all) : marray(std::make_index_sequence<N>(), std::in_place, all) {}

  template <class... Parts, detail::when<detail::lanewise::joins_to<T, N, Parts...>> = 0>
  constexpr marray(const Parts &...parts) : marray(detail::lanewise::lanes_to_join<N, Parts...>(), parts...) {}

  constexpr marray &operator=(const T &all) { return *this = marray(all); }

  constexpr operator std::conditional_t<N == 1, T, detail::not_a_number>() const { return elements_[0]; }

  static constexpr std::size_t size() noexcept { return N; }
  constexpr T &operator[](std::size_t index) { return elements_[index]; }
  constexpr const T &operator[](std::size_t index) const { return elements_[index]; }
  constexpr iterator begin() { return elements_; }
  constexpr iterator end() { return elements_ + N; }
  constexpr const_iterator begin() const { return elements_; }
  constexpr const_iterator end() const { return elements_ + N; }

private:
  template <std::size_t... Lanes>
  constexpr marray(std::index_sequence<Lanes...> /*lanes*/, std::in_place_t /*tag*/, const T &all)
      : elements_{((void)Lanes, all)...} {}

  template <class... Parts>
  constexpr marray(detail::lanewise::one_lane_each /*tag*/, const Parts &...parts)
      : elements_{static_cast<T>(parts)...} {}

  template <std::size_t... Lanes, class... Parts>
  constexpr marray(std::index_sequence<Lanes...> /*lanes*/, const Parts &...parts)
      : elements_{static_cast<T>(detail::lanewise::joined_lane<Lanes>(parts...))...} {}

  T elements_[N];
};

template <class T, class... Rest, detail::when<(std::is_same_v<T, Rest> && ...) && detail::lanes_of<T> == 0> = 0>
marray(T, Rest...) -> marray<T, 1 + sizeof...(Rest)>;

} // namespace sycl
