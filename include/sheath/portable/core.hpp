// The device, error codes, and the way to the fault handler.
// Provides: error_code success describe error_name take_last_error peek_last_error require SHEATH_CORE_HPP
// Provides: invalid_value out_of_memory invalid_configuration invalid_device invalid_handle not_ready no_device
// Provides: not_supported unknown_error SHEATH_DEVICE_LEVEL SHEATH_RUNTIME_LEVEL SHEATH_RUNTIME_MAJOR SHEATH_PRINTF
// Provides: chosen_device fail invalid_pitch invalid_function illegal_state launch_failure update_failure
#ifndef SHEATH_CORE_HPP
#define SHEATH_CORE_HPP

#ifdef __SHEATH__
#include <sheath/fault.hpp>
#include <sheath/uncaught.hpp>
#include <sheath/usm_sycl.hpp>
#else
#include <sycl/sycl.hpp>
#endif

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

// The original compiler included these in every file.
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Since C++20 this header would make `lerp` global, where older programs define their own.
#define lerp floor
#include <math.h>
#undef lerp

// The original compiler only warned of these conversions.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#endif

// Stand for the versions that the original code asked about.
#define SHEATH_RUNTIME_LEVEL 12090
#define SHEATH_RUNTIME_MAJOR 12
#ifdef __SYCL_DEVICE_ONLY__
#define SHEATH_DEVICE_LEVEL 900
#endif

#if defined(__SYCL_DEVICE_ONLY__) && defined(__INTEL_LLVM_COMPILER)
#define SHEATH_PRINTF sycl::ext::oneapi::experimental::printf
#else
#define SHEATH_PRINTF std::printf
#endif

namespace sheath {

/// The one place that chooses the device.
inline sycl::device chosen_device() { return sycl::device(sycl::default_selector_v); }

/// The values are those that the original code saw.
enum error_code : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_configuration = 9,
  invalid_pitch = 12,
  invalid_function = 98,
  no_device = 100,
  invalid_device = 101,
  invalid_handle = 400,
  illegal_state = 401,
  not_ready = 600,
  launch_failure = 719,
  not_supported = 801,
  update_failure = 910,
  unknown_error = 999,
};

namespace portable {

struct error_text {
  error_code code;
  const char *name;
  const char *description;
};

inline error_text text_of(error_code code) {
  constexpr error_text texts[] = {
      {success, "success", "no error"},
      {invalid_value, "invalid_value", "invalid argument"},
      {out_of_memory, "out_of_memory", "out of memory"},
      {invalid_configuration, "invalid_configuration", "invalid configuration argument"},
      {invalid_pitch, "invalid_pitch", "invalid pitch argument"},
      {invalid_function, "invalid_function", "invalid device function"},
      {no_device, "no_device", "no device is detected"},
      {invalid_device, "invalid_device", "invalid device ordinal"},
      {invalid_handle, "invalid_handle", "invalid resource handle"},
      {illegal_state, "illegal_state", "the operation cannot be performed in the present state"},
      {not_ready, "not_ready", "device not ready"},
      {launch_failure, "launch_failure", "unspecified launch failure"},
      {not_supported, "not_supported", "operation not supported"},
      {update_failure, "update_failure", "the graph update was not performed"},
  };
  for (const error_text &text : texts)
    if (text.code == code)
      return text;
  return {unknown_error, "unknown_error", "unknown error"};
}

inline thread_local error_code last_error = success;

inline error_code failed(error_code code) { return last_error = code; }

} // namespace portable

inline const char *describe(error_code code) { return portable::text_of(code).description; }
inline const char *error_name(error_code code) { return portable::text_of(code).name; }

/// The latest failure on this thread since the last call, or success.
inline error_code take_last_error() { return std::exchange(portable::last_error, success); }
inline error_code peek_last_error() { return portable::last_error; }

/// Ends the program through the fault handler.
[[noreturn]] inline void fail(const char *message, [[maybe_unused]] error_code code = unknown_error) {
#ifdef __SHEATH__
  report_fault({code == out_of_memory ? status_code::memory_allocation : status_code::runtime, message});
#else
  std::fprintf(stderr, "fault: %s\n", message);
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
#endif
}

inline void require(error_code code) {
  if (code != success)
    fail(describe(code), code);
}

} // namespace sheath

#endif
