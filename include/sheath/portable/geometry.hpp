// Launch shapes and work-item ids, with the fastest dimension first.
// Provides: dim3 uint3 geometry thread_index block_index block_size grid_size instance constant
#ifndef SHEATH_GEOMETRY_HPP
#define SHEATH_GEOMETRY_HPP

#include "core.hpp"

struct sheath_uint3 {
  unsigned x, y, z;
};

namespace sheath {

/// The name of a kernel that is launched from a template, with the template's arguments.
template <class Name, class... Arguments>
class instance;
template <auto Value>
class constant;

using uint3 = sheath_uint3;

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}
  constexpr dim3(uint3 extents) : x(extents.x), y(extents.y), z(extents.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

/// `grid` groups of `block` work-items. A shape that the original would not launch sets the last error, and is empty.
inline sycl::nd_range<3> geometry(dim3 grid, dim3 block) {
  if (grid.x - 1 >= 0x7fffffffU || grid.y - 1 >= 65535 || grid.z - 1 >= 65535 || block.x - 1 >= 1024 ||
      block.y - 1 >= 1024 || block.z - 1 >= 64 || block.x * block.y * block.z > 1024) {
    portable::failed(invalid_configuration);
    return {sycl::range<3>(0, 0, 0), sycl::range<3>(1, 1, 1)};
  }
  const sycl::range<3> items(block.z, block.y, block.x);
  return {sycl::range<3>(grid.z, grid.y, grid.x) * items, items};
}

namespace portable {

template <class Index>
uint3 fastest_first(const Index &index) {
  return {unsigned(index[2]), unsigned(index[1]), unsigned(index[0])};
}

} // namespace portable

inline uint3 thread_index(const sycl::nd_item<3> &item) { return portable::fastest_first(item.get_local_id()); }
inline uint3 block_index(const sycl::nd_item<3> &item) {
  return portable::fastest_first(item.get_group().get_group_id());
}
inline dim3 block_size(const sycl::nd_item<3> &item) { return portable::fastest_first(item.get_local_range()); }
inline dim3 grid_size(const sycl::nd_item<3> &item) { return portable::fastest_first(item.get_group_range()); }

} // namespace sheath

#endif
