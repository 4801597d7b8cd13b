// A stand-in for libcuda.so.1. It runs a kernel's CPU code, as late as CUDA may, and is as strict as the real driver.
//
//   STAND_IN_COUNT=1          print how often each function was called, at exit
//   STAND_IN_FAIL=NAME|NUMBER make that function, or the call with that number, report an illegal address
//   STAND_IN_ERROR=2          make it report that error instead
//   STAND_IN_MEGABYTES=100    have that much memory, not 4 GiB
//   STAND_IN_ARCHITECTURE=87  be sm_87, not sm_90; that one has no concurrent managed access, like a Jetson
#pragma once

#include <sheath/abi/guards.hpp>

#include <mutex>
#include <utility>

namespace stand_in {

enum result {
  ok = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  already_registered = 712
};

/// Counts a call, and holds the driver's one lock during it.
struct call {
  explicit call(const char *name);
  std::unique_lock<std::recursive_mutex> lock;
  result failure = ok;
};

enum class place { pageable, pinned, device, straddling };
place place_of(const void *start, std::size_t bytes);

/// Runs all that the streams hold.
void finish_all_streams();

} // namespace stand_in

/// Begins the body of a driver function.
#define STAND_IN_CALL                                                                                                  \
  const stand_in::call this_call(__func__);                                                                            \
  if (this_call.failure != stand_in::ok)                                                                               \
  return this_call.failure

/// Defines a function that is one statement.
#define STAND_IN_SIMPLE(name, parameters, ...)                                                                         \
  result name parameters {                                                                                             \
    STAND_IN_CALL;                                                                                                     \
    __VA_ARGS__;                                                                                                       \
    return ok;                                                                                                         \
  }
