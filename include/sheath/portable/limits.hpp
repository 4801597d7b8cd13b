// A precondition that the host checks before a launch.
// Provides: within
#ifndef SHEATH_LIMITS_HPP
#define SHEATH_LIMITS_HPP

#include "core.hpp"

#include <type_traits>

namespace sheath {

/// Gives `argument` back, or goes to the fault handler if it is out of range.
template <class T>
T within(T argument, std::common_type_t<T> lowest, std::common_type_t<T> highest) {
  constexpr const char *message = "an argument would make a kernel's arithmetic overflow";
  if (argument < lowest)
    fail(message);
  if (argument > highest)
    fail(message);
  return argument;
}

} // namespace sheath

#endif
