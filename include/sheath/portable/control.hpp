// What takes the place of `throw`, and of a wait that was left to later.
// Provides: fail_with waited
#ifndef SHEATH_CONTROL_HPP
#define SHEATH_CONTROL_HPP

#include "core.hpp"

#include <exception>
#include <string>

namespace sheath {

/// Ends the program through the fault handler, with the text of what would have been thrown.
template <class Problem>
[[noreturn]] void fail_with([[maybe_unused]] const Problem &problem) {
  if constexpr (std::is_base_of_v<std::exception, Problem>)
    fail(problem.what());
  else if constexpr (std::is_same_v<Problem, std::string>)
    fail(problem.c_str());
  else if constexpr (std::is_convertible_v<const Problem &, const char *>)
    fail(problem);
  else
    fail("the program gave up");
}

inline sycl::event waited(sycl::event command) {
  command.wait();
  return command;
}

} // namespace sheath

#endif
