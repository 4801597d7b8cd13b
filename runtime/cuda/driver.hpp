// The part of the CUDA driver API that the runtime uses. It is loaded at run time, so a program starts without it.
#pragma once

#include "core/support.hpp"

namespace sheath::runtime::cuda {

using result = int;
using handle = void *; ///< a context, module, function, stream, event, graph or node
using device_address = std::uintptr_t;

enum : result {
  ok = 0,
  out_of_memory = 2,
  deinitialized = 4,
  not_ready = 600,
};

enum class attribute : int {
  max_block_x = 2,
  max_block_y = 3,
  max_block_z = 4,
  kilohertz = 13,
  multiprocessors = 16,
  integrated = 18,
  error_correction = 32,
  cache_bytes = 38,
  major = 75,
  minor = 76,
  concurrent_managed_access = 89,
  host_pointer_for_registered_memory = 91,
  max_shared_bytes = 97,
};

enum class function_attribute : int { max_threads = 0, static_shared_bytes = 1, max_dynamic_shared_bytes = 8 };

inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned event_without_timing = 2;
inline constexpr unsigned portable_and_mapped = 3;
inline constexpr unsigned attach_global = 1;
inline constexpr unsigned replace_dependencies = 1;
inline constexpr int capture_relaxed = 2;

/// CUDA_KERNEL_NODE_PARAMS_v1
struct kernel_parameters {
  handle function;
  unsigned groups[3];
  unsigned items[3];
  unsigned shared_bytes;
  void **arguments;
  void **extra;
};

// clang-format off
/// Each row is our name, the driver's symbol and the parameters.
#define SHEATH_CUDA_FUNCTIONS(ROW)                                                                                     \
  ROW(init, cuInit, unsigned)                                                                                          \
  ROW(version, cuDriverGetVersion, int *)                                                                              \
  ROW(error_text, cuGetErrorString, result, const char **)                                                             \
  ROW(device_count, cuDeviceGetCount, int *)                                                                           \
  ROW(device_at, cuDeviceGet, int *, int)                                                                              \
  ROW(device_name, cuDeviceGetName, char *, int, int)                                                                  \
  ROW(device_memory, cuDeviceTotalMem_v2, std::size_t *, int)                                                          \
  ROW(device_attribute, cuDeviceGetAttribute, int *, attribute, int)                                                   \
  ROW(retain_context, cuDevicePrimaryCtxRetain, handle *, int)                                                         \
  ROW(set_context, cuCtxSetCurrent, handle)                                                                            \
  ROW(wait_for_context, cuCtxSynchronize, void)                                                                        \
  ROW(load_module, cuModuleLoadData, handle *, const void *)                                                           \
  ROW(find_function, cuModuleGetFunction, handle *, handle, const char *)                                              \
  ROW(get_function_attribute, cuFuncGetAttribute, int *, function_attribute, handle)                                   \
  ROW(set_function_attribute, cuFuncSetAttribute, handle, function_attribute, int)                                     \
  ROW(memory_info, cuMemGetInfo_v2, std::size_t *, std::size_t *)                                                      \
  ROW(allocate_device, cuMemAlloc_v2, void **, std::size_t)                                                            \
  ROW(allocate_managed, cuMemAllocManaged, void **, std::size_t, unsigned)                                             \
  ROW(allocate_host, cuMemHostAlloc, void **, std::size_t, unsigned)                                                   \
  ROW(free_device, cuMemFree_v2, void *)                                                                               \
  ROW(free_host, cuMemFreeHost, void *)                                                                                \
  ROW(register_host, cuMemHostRegister_v2, device_address, std::size_t, unsigned)                                      \
  ROW(unregister_host, cuMemHostUnregister, device_address)                                                            \
  ROW(mapped_address, cuMemHostGetDevicePointer_v2, void **, const void *, unsigned)                                   \
  ROW(copy, cuMemcpyAsync, device_address, device_address, std::size_t, handle)                                        \
  ROW(prefetch, cuMemPrefetchAsync, device_address, std::size_t, int, handle)                                          \
  ROW(fill8, cuMemsetD8Async, device_address, unsigned char, std::size_t, handle)                                      \
  ROW(fill16, cuMemsetD16Async, device_address, unsigned short, std::size_t, handle)                                   \
  ROW(fill32, cuMemsetD32Async, device_address, unsigned, std::size_t, handle)                                         \
  ROW(fill_rows8, cuMemsetD2D8Async, device_address, std::size_t, unsigned char, std::size_t, std::size_t, handle)     \
  ROW(fill_rows32, cuMemsetD2D32Async, device_address, std::size_t, unsigned, std::size_t, std::size_t, handle)        \
  ROW(launch, cuLaunchKernel, handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, handle,    \
      void **, void **)                                                                                                \
  ROW(create_stream, cuStreamCreate, handle *, unsigned)                                                               \
  ROW(wait_for_stream, cuStreamSynchronize, handle)                                                                    \
  ROW(write_value, cuStreamWriteValue32, handle, void *, std::uint32_t, unsigned)                                      \
  ROW(follow_event, cuStreamWaitEvent, handle, handle, unsigned)                                                       \
  ROW(create_event, cuEventCreate, handle *, unsigned)                                                                 \
  ROW(destroy_event, cuEventDestroy_v2, handle)                                                                        \
  ROW(record_event, cuEventRecord, handle, handle)                                                                     \
  ROW(query_event, cuEventQuery, handle)                                                                               \
  ROW(wait_for_event, cuEventSynchronize, handle)                                                                      \
  ROW(elapsed, cuEventElapsedTime, float *, handle, handle)                                                            \
  ROW(begin_capture, cuStreamBeginCapture_v2, handle, int)                                                             \
  ROW(capture_info, cuStreamGetCaptureInfo_v2, handle, int *, std::uint64_t *, handle *, const handle **,              \
      std::size_t *)                                                                                                   \
  ROW(set_capture_dependencies, cuStreamUpdateCaptureDependencies, handle, handle *, std::size_t, unsigned)            \
  ROW(end_capture, cuStreamEndCapture, handle, handle *)                                                               \
  ROW(instantiate_graph, cuGraphInstantiateWithFlags, handle *, handle, unsigned long long)                            \
  ROW(set_node, cuGraphExecKernelNodeSetParams, handle, handle, const kernel_parameters *)                             \
  ROW(launch_graph, cuGraphLaunch, handle, handle)                                                                     \
  ROW(destroy_executable, cuGraphExecDestroy, handle)                                                                  \
  ROW(destroy_graph, cuGraphDestroy, handle)
// clang-format on

/// Notes a failure that means the device is lost. Says whether the call should be made again, because it lacked memory
/// and some that was held back has now been released.
[[gnu::cold]] bool deserves_retry(result code);

template <class Signature>
struct driver_function {
  template <class... Arguments>
  result operator()(Arguments... arguments) const {
    result code = raw(arguments...);
    while (code != ok && deserves_retry(code))
      code = raw(arguments...);
    return code;
  }

  Signature *raw;
};

struct driver_functions {
#define SHEATH_CUDA_MEMBER(name, symbol, ...) driver_function<result(__VA_ARGS__)> name;
  SHEATH_CUDA_FUNCTIONS(SHEATH_CUDA_MEMBER)
#undef SHEATH_CUDA_MEMBER
};

/// Usable once `load_driver` has succeeded.
extern driver_functions driver;

status load_driver();

/// Makes a context this thread's.
result make_current(handle context);

/// Fails once any call has found the device lost, even a call whose own failure does not matter.
status check_for_loss();
/// Whether a status has told of that.
bool is_loss_reported();

[[gnu::cold]] status driver_failure(result code, const char *doing);

/// Turns the driver's result into a status. `doing` completes "CUDA failed while ...".
inline status check(result code, const char *doing) {
  return code == ok ? status::success : driver_failure(code, doing);
}

/// For waiting and freeing, which have nothing left to do once the driver has shut down at the program's exit.
inline status check_unless_gone(result code, const char *doing) {
  return check(code == deinitialized ? ok : code, doing);
}

} // namespace sheath::runtime::cuda
