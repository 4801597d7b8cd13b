// Sends a `sycl::exception` that nothing catches to the fault handler, where it would go without exceptions.
#pragma once

#include <sheath/fault.hpp>
#include <sycl/exception.hpp>

#include <exception>

#ifdef __cpp_exceptions
namespace sheath::uncaught {

inline std::terminate_handler earlier_handler = nullptr;

/// Any other reason to terminate goes to the handler that was there before.
inline void report() {
  try {
    if (const std::exception_ptr thrown = std::current_exception())
      std::rethrow_exception(thrown);
  } catch (const sycl::exception &failure) {
    const bool is_sycls = failure.category() == sycl::sycl_category();
    report_fault({is_sycls ? static_cast<status_code>(failure.code().value()) : status_code::runtime, failure.what()});
  } catch (...) {
    earlier_handler();
  }
  earlier_handler();
}

inline const bool is_installed = (earlier_handler = std::set_terminate(report)) != nullptr;

} // namespace sheath::uncaught
#endif
