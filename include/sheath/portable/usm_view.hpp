// A USMBuffer with rows and columns, for kernels to index.
// Provides: USMView
#ifndef SHEATH_USM_VIEW_HPP
#define SHEATH_USM_VIEW_HPP

#include "usm_buffer.hpp"

#include <sycl/sycl.hpp>

#include <type_traits>

namespace sheath {

template <class T, int D>
class USMArray;

namespace portable {

template <class T>
inline constexpr sycl::access_mode usual_mode =
    std::is_const_v<T> ? sycl::access_mode::read : sycl::access_mode::read_write;

/// The mode that a tag among the arguments asks for.
template <class T, class... Arguments>
inline constexpr sycl::access_mode mode_among =
    (std::is_same_v<const Arguments, decltype(sycl::read_only)> || ...)    ? sycl::access_mode::read
    : (std::is_same_v<const Arguments, decltype(sycl::write_only)> || ...) ? sycl::access_mode::write
                                                                           : usual_mode<T>;

template <class Tag>
using if_tag = std::enable_if_t<std::is_empty_v<Tag>, int>;

template <int D>
std::size_t place_of(const sycl::id<D> &at, const sycl::range<D> &whole) {
  if constexpr (D == 1)
    return at[0];
  else if constexpr (D == 2)
    return at[0] * whole[1] + at[1];
  else
    return (at[0] * whole[1] + at[1]) * whole[2] + at[2];
}

/// The elements of `memory` from the first of a box to its last.
template <class T, int D>
USMBuffer<T> part_of(USMBuffer<T> memory, const sycl::range<D> &whole, const sycl::range<D> &box,
                     const sycl::id<D> &corner) {
  const auto fits = [&](int d) { return d >= D || (box[d] <= whole[d] && corner[d] <= whole[d] - box[d]); };
  if (!fits(0) || !fits(1) || !fits(2))
    fail("a range reaches beyond its array");
  if (box.size() == 0)
    return {memory.ptr, 0};
  return {memory.ptr + place_of(corner, whole), place_of(sycl::id<D>(box - 1), whole) + 1};
}

template <class T>
struct rows {
  T *operator[](std::size_t row) const { return first + row * length; }

  T *first;
  std::size_t length;
};

} // namespace portable

/// A box of an array's elements. It owns nothing, and orders nothing: the array's queue is in order.
template <class T, int D = 1, sycl::access_mode Mode = portable::usual_mode<T>>
class USMView {
public:
  using value_type = std::conditional_t<Mode == sycl::access_mode::read, const T, T>;
  using reference = value_type &;

  USMView() = default;

  template <class U, class Tag = std::true_type, portable::if_tag<Tag> = 0>
  USMView(const USMArray<U, D> &array, sycl::range<D> box, sycl::id<D> corner, Tag /*mode*/ = {})
      : box_(box), whole_(array.get_range()), corner_(corner) {
    const auto part = portable::part_of(array.lend(Mode != sycl::access_mode::read), whole_, box, corner);
    memory_ = {part.ptr, part.size};
  }
  template <class U, class Tag = std::true_type, portable::if_tag<Tag> = 0>
  USMView(const USMArray<U, D> &array, sycl::range<D> box, Tag /*mode*/ = {}) : USMView(array, box, sycl::id<D>()) {}
  template <class U, class Tag = std::true_type, portable::if_tag<Tag> = 0>
  USMView(const USMArray<U, D> &array, Tag /*mode*/ = {}) : box_(array.get_range()), whole_(box_) {
    const auto all = array.lend(Mode != sycl::access_mode::read);
    memory_ = {all.ptr, all.size};
  }

  template <class U, sycl::access_mode From,
            std::enable_if_t<std::is_same_v<const U, const T> && Mode == sycl::access_mode::read, int> = 0>
  USMView(const USMView<U, D, From> &other)
      : memory_{other.memory_.ptr, other.memory_.size}, box_(other.box_), whole_(other.whole_), corner_(other.corner_) {
  }

  reference operator[](sycl::id<D> at) const { return memory_.ptr[portable::place_of(at, whole_)]; }
  template <int Rank = D, std::enable_if_t<(Rank > 1), int> = 0>
  auto operator[](std::size_t first) const {
    if constexpr (D == 2)
      return memory_.ptr + first * whole_[1];
    else
      return portable::rows<value_type>{memory_.ptr + first * whole_[1] * whole_[2], whole_[2]};
  }

  sycl::range<D> get_range() const { return box_; }
  sycl::id<D> get_offset() const { return corner_; }
  std::size_t size() const { return box_.size(); }
  std::size_t byte_size() const { return size() * sizeof(T); }
  bool empty() const { return size() == 0; }

  /// For a box whose elements follow each other.
  value_type *begin() const { return memory_.ptr; }
  value_type *end() const { return memory_.ptr + memory_.size; }

  /// The start of the array, whatever the box.
  value_type *origin() const { return memory_.ptr - portable::place_of(corner_, whole_); }
  sycl::global_ptr<value_type> get_pointer() const { return sycl::global_ptr<value_type>(origin()); }
  template <sycl::access::decorated Decorated>
  auto get_multi_ptr() const {
    return sycl::address_space_cast<sycl::access::address_space::global_space, Decorated>(origin());
  }

private:
  template <class, int, sycl::access_mode>
  friend class USMView;

  static sycl::range<D> nothing() {
    if constexpr (D == 1)
      return {0};
    else if constexpr (D == 2)
      return {0, 0};
    else
      return {0, 0, 0};
  }

  USMBuffer<value_type> memory_{};
  sycl::range<D> box_ = nothing();
  sycl::range<D> whole_ = nothing();
  sycl::id<D> corner_;
};

template <class T, int D, class... Rest>
USMView(const USMArray<T, D> &, Rest...) -> USMView<T, D, portable::mode_among<T, Rest...>>;

} // namespace sheath

#endif
