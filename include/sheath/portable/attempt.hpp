// SYCL's exceptions as error codes. Restricted code has no need of this.
// Provides: SHEATH_TRY
#ifndef SHEATH_ATTEMPT_HPP
#define SHEATH_ATTEMPT_HPP

#include "core.hpp"

#ifdef __cpp_exceptions
namespace sheath::portable {

template <class Action>
error_code attempt(Action action) {
  try {
    action();
    return success;
  } catch (const sycl::exception &problem) {
    if (problem.code() == sycl::errc::memory_allocation)
      return failed(out_of_memory);
    if (problem.code() == sycl::errc::kernel)
      return failed(launch_failure);
    return failed(problem.code() == sycl::errc::invalid ? invalid_value : unknown_error);
  }
}

} // namespace sheath::portable

#define SHEATH_TRY(...) sheath::portable::attempt([&] { __VA_ARGS__; })
#else
#define SHEATH_TRY(...) (__VA_ARGS__, sheath::success)
#endif

#endif
