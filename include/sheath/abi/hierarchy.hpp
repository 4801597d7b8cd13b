// The built-ins of hierarchical kernels, whose source is written as if one work-item ran a whole group. In such a
// kernel the plain built-ins describe a group of one work-item.
#pragma once

#include <sheath/abi/builtins.hpp>

namespace sheath::abi {

/// A kernel holds the code of every form until the compiler or an analysis chooses one.
enum class group_form : unsigned {
  serial, ///< the first work-item of each group loops over the logical ones, and the others return
  spread, ///< there is a work-item for each; the compiler shares the group's variables and adds the barriers
  exact,  ///< as `spread`, in a launch whose groups have the very shape that the program asked for
};

/// A group's extent along an axis, where the program gives none.
constexpr unsigned usual_group_size(int dimensions, int axis) {
  if (axis == 0)
    return dimensions == 1 ? 128 : 32;
  return axis == 1 && dimensions > 1 ? 4 : 1;
}

} // namespace sheath::abi

SHEATH_BUILTIN [[gnu::const]] sheath::abi::group_form __sheath_group_form() noexcept;
/// The work-item's id in the group that was really launched.
SHEATH_BUILTIN [[gnu::const]] unsigned __sheath_launched_id(unsigned axis) noexcept;

// The rest are marks, which do nothing.

/// `size` is the parameter that gives the group's extent along an axis.
SHEATH_BUILTIN void __sheath_mark_size(unsigned axis, unsigned long size) noexcept;
/// Between these two is the code of a `parallel_for_work_item`.
SHEATH_BUILTIN void __sheath_mark_begin() noexcept;
SHEATH_BUILTIN void __sheath_mark_end() noexcept;
/// The work-item's own element in an array that has one for each of `max_group_size`.
SHEATH_BUILTIN void __sheath_mark_own(const void *element, unsigned long bytes) noexcept;
