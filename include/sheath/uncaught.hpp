// Sends every `sycl::exception` that nothing catches to the fault handler, even one that the program throws itself.
#pragma once

#include <sycl/exception.hpp>

#ifdef __cpp_exceptions
namespace sheath::uncaught {

inline const bool is_installed = sycl::detail::send_uncaught_to_handler();

} // namespace sheath::uncaught
#endif
