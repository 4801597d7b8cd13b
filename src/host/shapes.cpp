#include "host/shapes.hpp"

namespace sheath::host {

bool has_plain_shape(const kernel_launch &launch) {
  std::int64_t in_group = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::int64_t items = constant_of(launch.items[axis]).value_or(0);
    const std::int64_t size = launch.group_size[0] == nullptr ? 1 : constant_of(launch.group_size[axis]).value_or(0);
    if (items < 1 || size < 1 || size > most_items[axis] || items % size != 0 || items / size > most_groups[axis])
      return false;
    in_group *= size;
  }
  return in_group <= most_items[0];
}

} // namespace sheath::host
