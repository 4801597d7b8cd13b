// Failures, and the one handler that they reach in a program without exceptions.
#pragma once

namespace sheath {

/// How a call of the runtime ended. But for the last two, the names and values are those of `sycl::errc`.
enum class [[nodiscard]] status_code : int {
  success,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
  missed_deadline,
  sealed, ///< something was to be allocated or started after `sheath::seal()`
};

struct fault_report {
  status_code code;
  const char *message;
};

using fault_handler = void (*)(const fault_report &);

/// Installs a handler, or the default one if it is null, and returns the one before. The default prints the fault.
fault_handler set_fault_handler(fault_handler handler) noexcept;

/// Calls the handler. If that returns, the program ends with a failing status, without running destructors.
[[noreturn]] void report_fault(const fault_report &what) noexcept;

/// The code as it is spelled above.
const char *name_of(status_code code) noexcept;

} // namespace sheath
