// Swizzles, and the members that they have in common with vec.
#pragma once

#include <sycl/detail/convert.hpp>
#include <sycl/detail/lane_operators.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class T, int N>
class vec;

namespace detail {

template <class Element, int... Index>
class swizzle_view;

template <class T, int N>
struct shape<vec<T, N>> {
  static constexpr std::size_t lanes = N;
  using element = T;
  template <class U>
  using with = vec<U, N>;
  using mask = vec<std::make_signed_t<unsigned_of_size<sizeof(T)>>, N>;
};

template <class Element, int... Index>
struct shape<swizzle_view<Element, Index...>> : shape<vec<std::remove_const_t<Element>, sizeof...(Index)>> {};

/// Declares a member for a constant and a changeable object.
#define SHEATH_VECTOR_MEMBER(name, available, ...)                                                                     \
  template <int M = N, when<(available)> = 0>                                                                          \
  constexpr decltype(auto) name() {                                                                                    \
    return self().__VA_ARGS__;                                                                                         \
  }                                                                                                                    \
  template <int M = N, when<(available)> = 0>                                                                          \
  constexpr decltype(auto) name() const {                                                                              \
    return self().__VA_ARGS__;                                                                                         \
  }
#define SHEATH_VECTOR_ELEMENT(name, index, available)                                                                  \
  SHEATH_VECTOR_MEMBER(name, (index) < M && (available), operator[](index))

/// `Self` has `operator[]`, and `swizzle<Index...>()`.
template <class Self, class T, int N>
class vector_members : lanewise::operand {
  friend Self;
  vector_members() = default;

  constexpr Self &self() { return static_cast<Self &>(*this); }
  constexpr const Self &self() const { return static_cast<const Self &>(*this); }

  /// Three elements are halved as four, of which the last is undefined.
  template <int First, int Step, class Object, int... I>
  static constexpr auto every(Object &object, std::integer_sequence<int, I...> /*half*/) {
    return object.template swizzle<(First + Step * I < N ? First + Step * I : N - 1)...>();
  }
  using half_lanes = std::make_integer_sequence<int, (N + 1) / 2>;

public:
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * (N == 3 ? 4 : N); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }

  template <class U, rounding_mode Mode = rounding_mode::automatic>
  vec<U, N> convert() const {
    return map<vec<U, N>>([](T x) { return detail::convert<U, Mode>(x); }, self());
  }

  template <class Other>
  Other as() const {
    return bit_cast<Other>(vec<T, N>(self()));
  }

  /// `from` is a pointer or a multi_ptr, and `offset` counts whole vectors.
  template <class Pointer>
  void load(std::size_t offset, Pointer from) {
    each_lane([&](int i) { self()[i] = from[offset * N + i]; }, std::make_integer_sequence<int, N>());
  }
  template <class Pointer>
  void store(std::size_t offset, Pointer to) const {
    each_lane([&](int i) { to[offset * N + i] = self()[i]; }, std::make_integer_sequence<int, N>());
  }

  SHEATH_VECTOR_ELEMENT(x, 0, M <= 4)
  SHEATH_VECTOR_ELEMENT(y, 1, M <= 4)
  SHEATH_VECTOR_ELEMENT(z, 2, M <= 4)
  SHEATH_VECTOR_ELEMENT(w, 3, M <= 4)
  SHEATH_VECTOR_ELEMENT(r, 0, M == 4)
  SHEATH_VECTOR_ELEMENT(g, 1, M == 4)
  SHEATH_VECTOR_ELEMENT(b, 2, M == 4)
  SHEATH_VECTOR_ELEMENT(a, 3, M == 4)

#define SHEATH_VECTOR_DIGITS(a, b, c, d)                                                                               \
  SHEATH_VECTOR_ELEMENT(s##a, 0x##a, true)                                                                             \
  SHEATH_VECTOR_ELEMENT(s##b, 0x##b, true)                                                                             \
  SHEATH_VECTOR_ELEMENT(s##c, 0x##c, true)                                                                             \
  SHEATH_VECTOR_ELEMENT(s##d, 0x##d, true)
  SHEATH_VECTOR_DIGITS(0, 1, 2, 3)
  SHEATH_VECTOR_DIGITS(4, 5, 6, 7)
  SHEATH_VECTOR_DIGITS(8, 9, A, B)
  SHEATH_VECTOR_DIGITS(C, D, E, F)
#undef SHEATH_VECTOR_DIGITS

#define SHEATH_VECTOR_HALF(name, first, step)                                                                          \
  constexpr auto name() { return every<first, step>(self(), half_lanes()); }                                           \
  constexpr auto name() const { return every<first, step>(self(), half_lanes()); }
  SHEATH_VECTOR_HALF(lo, 0, 1)
  SHEATH_VECTOR_HALF(hi, (N + 1) / 2, 1)
  SHEATH_VECTOR_HALF(even, 0, 2)
  SHEATH_VECTOR_HALF(odd, 1, 2)
#undef SHEATH_VECTOR_HALF

#ifdef SYCL_SIMPLE_SWIZZLES
#include <sycl/detail/simple_swizzles.inc>
#endif

private:
  template <class Function, int... I>
  static void each_lane(const Function &visit, std::integer_sequence<int, I...> /*lanes*/) {
    (visit(I), ...);
  }
};

#undef SHEATH_VECTOR_ELEMENT
#undef SHEATH_VECTOR_MEMBER

/// Some elements of a vec. `Element` is const if they cannot be written.
template <class Element, int... Index>
class swizzle_view
    : public vector_members<swizzle_view<Element, Index...>, std::remove_const_t<Element>, sizeof...(Index)> {
  using T = std::remove_const_t<Element>;
  static constexpr int N = sizeof...(Index);

  /// No table, so that a known position gives a known element before any optimisation.
  static constexpr int source_of(int position) {
    int at = 0;
    int source = 0;
    ((source = at++ == position ? Index : source), ...);
    return source;
  }

public:
  explicit constexpr swizzle_view(Element *elements) : elements_(elements) {}
  swizzle_view(const swizzle_view &) = default;

  constexpr Element &operator[](int position) const { return elements_[source_of(position)]; }
  constexpr operator std::conditional_t<N == 1, T, not_a_number>() const { return (*this)[0]; }

  template <int... Position>
  constexpr auto swizzle() const {
    static_assert(((Position >= 0 && Position < N) && ...), "a swizzle names an element that does not exist");
    return swizzle_view<Element, source_of(Position)...>(elements_);
  }

  /// The value is read in full first, since it may be a swizzle of the same vec.
  template <class Value, when<std::is_same_v<common_t<vec<T, N>, Value>, vec<T, N>> && !std::is_const_v<Element>> = 0>
  constexpr const swizzle_view &operator=(const Value &value) const {
    const auto whole = map<vec<T, N>>([](auto x) { return x; }, value);
    int at = 0;
    ((elements_[Index] = whole[at++]), ...);
    return *this;
  }
  constexpr const swizzle_view &operator=(const swizzle_view &other) const { return *this = vec<T, N>(other); }

private:
  Element *elements_;
};

} // namespace detail
} // namespace sycl
