// sycl::vec, and the names of the vector types.
#pragma once

#include <sycl/detail/swizzle.hpp>
#include <sycl/marray.hpp>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <class T, int N>
class vec : public detail::vector_members<vec<T, N>, T, N> {
  static_assert(N == 1 || N == 2 || N == 3 || N == 4 || N == 8 || N == 16, "a vec has 1, 2, 3, 4, 8 or 16 elements");
  static constexpr std::size_t stored = N == 3 ? 4 : N;

public:
  vec() = default;

  template <int M = N, detail::when<M != 1> = 0>
  explicit constexpr vec(const T &all) : vec(std::make_index_sequence<N>(), std::in_place, all) {}

  template <class... Parts, detail::when<detail::lanewise::joins_to<T, N, Parts...>> = 0>
  constexpr vec(const Parts &...parts) : vec(detail::lanewise::lanes_to_join<N, Parts...>(), parts...) {}

  template <class Scalar, detail::when<detail::lanes_of<Scalar> <= 1 && std::is_convertible_v<Scalar, T>> = 0>
  constexpr vec &operator=(const Scalar &all) {
    return *this = vec(std::make_index_sequence<N>(), std::in_place, static_cast<T>(all));
  }

  constexpr operator std::conditional_t<N == 1, T, detail::not_a_number>() const { return elements_[0]; }
  template <class U, detail::when<N == 1 && detail::is_number<U> && !std::is_same_v<U, T>> = 0>
  explicit constexpr operator U() const {
    return static_cast<U>(elements_[0]);
  }

  constexpr T &operator[](int index) { return elements_[index]; }
  constexpr const T &operator[](int index) const { return elements_[index]; }

  template <int... Index>
  constexpr auto swizzle() {
    return view<Index...>(elements_);
  }
  template <int... Index>
  constexpr auto swizzle() const {
    return view<Index...>(elements_);
  }

private:
  template <std::size_t... Lanes>
  constexpr vec(std::index_sequence<Lanes...> /*lanes*/, std::in_place_t /*tag*/, const T &all)
      : elements_{((void)Lanes, all)...} {}

  template <class... Parts>
  constexpr vec(detail::lanewise::one_lane_each /*tag*/, const Parts &...parts) : elements_{static_cast<T>(parts)...} {}

  template <std::size_t... Lanes, class... Parts>
  constexpr vec(std::index_sequence<Lanes...> /*lanes*/, const Parts &...parts)
      : elements_{static_cast<T>(detail::lanewise::joined_lane<Lanes>(parts...))...} {}

  template <int... Index, class Element>
  static constexpr auto view(Element *elements) {
    static_assert(((Index >= 0 && Index < N) && ...), "a swizzle names an element that does not exist");
    return detail::swizzle_view<Element, Index...>(elements);
  }

  alignas(sizeof(T) * stored < 64 ? sizeof(T) * stored : 64) T elements_[stored];
};

template <class T, class... Rest, detail::when<(std::is_same_v<T, Rest> && ...) && detail::lanes_of<T> == 0> = 0>
vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

using byte = std::uint8_t;
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

#define SHEATH_VECTOR_NAME(name, T, N)                                                                                 \
  using name##N = vec<T, N>;                                                                                           \
  using m##name##N = marray<T, N>
#define SHEATH_VECTOR_NAMES(name, T)                                                                                   \
  SHEATH_VECTOR_NAME(name, T, 2);                                                                                      \
  SHEATH_VECTOR_NAME(name, T, 3);                                                                                      \
  SHEATH_VECTOR_NAME(name, T, 4);                                                                                      \
  SHEATH_VECTOR_NAME(name, T, 8);                                                                                      \
  SHEATH_VECTOR_NAME(name, T, 16)
SHEATH_VECTOR_NAMES(bool, bool);
SHEATH_VECTOR_NAMES(char, std::int8_t);
SHEATH_VECTOR_NAMES(schar, std::int8_t);
SHEATH_VECTOR_NAMES(uchar, std::uint8_t);
SHEATH_VECTOR_NAMES(short, std::int16_t);
SHEATH_VECTOR_NAMES(ushort, std::uint16_t);
SHEATH_VECTOR_NAMES(int, std::int32_t);
SHEATH_VECTOR_NAMES(uint, std::uint32_t);
SHEATH_VECTOR_NAMES(long, std::int64_t);
SHEATH_VECTOR_NAMES(ulong, std::uint64_t);
SHEATH_VECTOR_NAMES(longlong, long long);
SHEATH_VECTOR_NAMES(ulonglong, unsigned long long);
SHEATH_VECTOR_NAMES(half, half);
SHEATH_VECTOR_NAMES(float, float);
SHEATH_VECTOR_NAMES(double, double);
#undef SHEATH_VECTOR_NAMES
#undef SHEATH_VECTOR_NAME

} // namespace sycl
