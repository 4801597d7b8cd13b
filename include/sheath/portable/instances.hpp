// A variable of a template has one copy for each instance. These pick the copy from the template's arguments.
// Provides: index_of choose
#ifndef SHEATH_INSTANCES_HPP
#define SHEATH_INSTANCES_HPP

#include "geometry.hpp"

#include <type_traits>

namespace sheath {

/// The place of `Wanted` in the list after it.
template <class Wanted, class First, class... Rest>
constexpr std::size_t index_of() {
  static_assert(std::is_same_v<Wanted, First> || sizeof...(Rest) != 0,
                "this instance is new; migrate the program again");
  if constexpr (std::is_same_v<Wanted, First>)
    return 0;
  else
    return 1 + index_of<Wanted, Rest...>();
}

template <std::size_t Index, class First, class... Rest>
constexpr auto &choose([[maybe_unused]] First &first, [[maybe_unused]] Rest &...rest) {
  if constexpr (Index == 0)
    return first;
  else
    return choose<Index - 1>(rest...);
}

} // namespace sheath

#endif
