// Commands as calls of the driver.
#pragma once

#include "opencl/device.hpp"

namespace sheath::runtime::opencl {

/// Where a command goes.
struct destination {
  member &on;
  cl_command_queue queue;
  bool is_ordered; ///< false for a program's own queue that runs its commands in any order
  abi::spirv_log &log;
  std::uint32_t launch_number;
};

/// Whether this is a fill of memory that the driver does not know.
bool is_host_work(const member &on, const command &work);

/// Gives the events of the first and of the last call that a command needs. They may be the same.
status enqueue(const destination &to, const command &work, held_event &first, held_event &last);

} // namespace sheath::runtime::opencl
