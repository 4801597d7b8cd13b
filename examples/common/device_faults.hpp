#pragma once

#include "messages.hpp"

#include <sheath/fault.hpp>

namespace app {

/// From here on, a failure of a device ends the program as any other does.
inline void report_device_faults() {
  sheath::set_fault_handler([](const sheath::fault_report &fault) { fail(fault.message, device_failure); });
}

} // namespace app
