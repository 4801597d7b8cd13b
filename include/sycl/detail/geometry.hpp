// The launch's geometry in SYCL's order, where the last dimension is the fastest. That is the built-ins' axis 0.
#pragma once

#include <sheath/abi/builtins.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

/// A built-in's axis is always a literal, even where the program's dimension is not.
#define SHEATH_GEOMETRY(name, Index)                                                                                   \
  template <int D>                                                                                                     \
  std::size_t name([[maybe_unused]] int dimension) {                                                                   \
    if constexpr (D == 1)                                                                                              \
      return __sheath_##name(0);                                                                                       \
    else if constexpr (D == 2)                                                                                         \
      return dimension == 1 ? __sheath_##name(0) : __sheath_##name(1);                                                 \
    else                                                                                                               \
      return dimension == 2 ? __sheath_##name(0) : dimension == 1 ? __sheath_##name(1) : __sheath_##name(2);           \
  }                                                                                                                    \
  template <int D>                                                                                                     \
  Index<D> name() {                                                                                                    \
    return each_dimension<Index<D>>([](int d) { return name<D>(d); });                                                 \
  }

SHEATH_GEOMETRY(local_id, id)
SHEATH_GEOMETRY(local_size, range)
SHEATH_GEOMETRY(group_id, id)
SHEATH_GEOMETRY(group_count, range)
#undef SHEATH_GEOMETRY

template <int D>
std::size_t global_id(int dimension) {
  return group_id<D>(dimension) * local_size<D>(dimension) + local_id<D>(dimension);
}

template <int D>
id<D> global_id() {
  return each_dimension<id<D>>([](int d) { return global_id<D>(d); });
}

/// The work-item's number in its group, and the group's size.
template <int D>
unsigned item_number() {
  if constexpr (D == 1)
    return __sheath_local_id(0);
  else if constexpr (D == 2)
    return __sheath_local_id(1) * __sheath_local_size(0) + __sheath_local_id(0);
  else
    return (__sheath_local_id(2) * __sheath_local_size(1) + __sheath_local_id(1)) * __sheath_local_size(0) +
           __sheath_local_id(0);
}

template <int D>
unsigned item_count() {
  if constexpr (D == 1)
    return __sheath_local_size(0);
  else
    return item_count<D - 1>() * __sheath_local_size(D - 1);
}

} // namespace sycl::detail
