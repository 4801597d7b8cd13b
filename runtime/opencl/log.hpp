// The host's side of `printf` and `assert` in kernels. OpenCL's own `printf` lacks much of C's, so it is not used.
#pragma once

#include "core/support.hpp"

#include <sheath/abi/spirv.hpp>

#include <atomic>

namespace sheath::runtime::opencl {

// Kernels may be running while these two look.
inline bool has_records(abi::spirv_log &log) {
  return std::atomic_ref(log.used).load(std::memory_order_relaxed) != 0 ||
         std::atomic_ref(log.has_failed).load(std::memory_order_relaxed) != 0;
}
inline bool is_filling_up(abi::spirv_log &log) {
  return std::atomic_ref(log.used).load(std::memory_order_relaxed) > abi::spirv_log::capacity / 4;
}

/// Prints and empties the log. Fails if it tells of an assertion or a trap.
status drain(abi::spirv_log &log);

} // namespace sheath::runtime::opencl
