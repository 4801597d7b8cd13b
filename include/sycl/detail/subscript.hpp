// What every kind of accessor has: `a[i][j][k]`, and the members of a container.
#pragma once

#include <sycl/range.hpp>

namespace sycl::detail {

/// An accessor of which the first `Given` indices are known.
template <class Accessor, int Dimensions, int Given>
struct subscript {
  Accessor whole;
  id<Dimensions> at;

  decltype(auto) operator[](std::size_t next) const {
    id<Dimensions> longer = at;
    longer[Given] = next;
    if constexpr (Given + 1 == Dimensions)
      return whole[longer];
    else
      return subscript<Accessor, Dimensions, Given + 1>{whole, longer};
  }
};

/// The type to which an accessor without dimensions converts, and a type that is good for nothing otherwise.
template <class Reference, int Dimensions>
using reference_if_0d = std::conditional_t<Dimensions == 0, Reference, not_a_number>;

} // namespace sycl::detail

/// The members of an accessor that follow from `size` and `begin`.
#define SHEATH_SYCL_CONTAINER_MEMBERS                                                                                  \
  size_type byte_size() const noexcept { return size() * sizeof(value_type); }                                         \
  size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(value_type); }                                     \
  size_type get_count() const noexcept { return size(); }                                                              \
  size_type get_size() const noexcept { return byte_size(); }                                                          \
  bool empty() const noexcept { return size() == 0; }                                                                  \
  iterator end() const noexcept { return begin() + size(); }                                                           \
  const_iterator cbegin() const noexcept { return begin(); }                                                           \
  const_iterator cend() const noexcept { return end(); }                                                               \
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }                                         \
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }                                         \
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }                           \
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }
