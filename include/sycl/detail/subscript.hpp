// `a[i][j][k]` for accessors of more than one dimension.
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
