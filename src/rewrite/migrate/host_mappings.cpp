// The runtime API.
#include "rewrite/migrate/mappings.hpp"

namespace sheath::rewrite::migrate {
namespace {

using enum form;

std::vector<mapping> memory() {
  return {
      {"cudaMalloc", name, "sheath::malloc_device"},
      {"cudaMallocAsync", call, "sheath::malloc_device($0-1)", 3, 3},
      {"cudaMallocHost", call, "sheath::malloc_host($0-1)", 2, 3},
      {"cudaHostAlloc", call, "sheath::malloc_host($0-1)", 3, 3},
      {"cudaMallocManaged", call, "sheath::malloc_shared($0-1)", 2, 3},
      {"cudaMallocPitch", name, "sheath::malloc_pitched"},
      {"cudaFree", name, "sheath::free"},
      {"cudaFreeHost", name, "sheath::free"},
      {"cudaFreeAsync", call, "sheath::free($0)", 2, 2},
      {"cudaHostRegister", call, "sheath::pin($0-1)", 3, 3},
      {"cudaHostUnregister", name, "sheath::unpin"},
      {"cudaHostGetDevicePointer", call, "sheath::device_pointer($0-1)", 3, 3},
      {"cudaGetSymbolAddress", call, "sheath::address_of($0, $V1)", 2, 2},
      {"cudaMemPrefetchAsync", ignored},
      {"cudaMemAdvise", ignored},
      {"cudaStreamAttachMemAsync", ignored},
      {"cudaHostAllocDefault", name, "0U"},
      {"cudaHostRegisterDefault", name, "0U"},
      {"cudaHostAllocPortable", name, "1U"},
      {"cudaHostRegisterPortable", name, "1U"},
      {"cudaMemAttachGlobal", name, "1U"},
      {"cudaHostAllocMapped", name, "2U"},
      {"cudaHostRegisterMapped", name, "2U"},
      {"cudaMemAttachHost", name, "2U"},
      {"cudaHostAllocWriteCombined", name, "4U"},
  };
}

std::vector<mapping> copies() {
  return {
      {"cudaMemcpy", command, "$Q.memcpy($0-2).wait()", 4, 4},
      {"cudaMemcpyAsync", command, "sheath::copy_async($0-2)", 4, 4},
      {"cudaMemcpyAsync", command, "sheath::copy_async($0-2, $4)", 5, 5},
      {"cudaMemcpyToSymbol", command, "$Q.memcpy($V0, $1-2).wait()", 3, 3},
      {"cudaMemcpyToSymbol", command, "$Q.memcpy($V0+3, $1-2).wait()", 4, 5},
      {"cudaMemcpyFromSymbol", command, "$Q.memcpy($0, $V1, $2).wait()", 3, 3},
      {"cudaMemcpyFromSymbol", command, "$Q.memcpy($0, $V1+3, $2).wait()", 4, 5},
      {"cudaMemcpyToSymbolAsync", command, "sheath::copy_async($V0, $1-2)", 3, 3},
      {"cudaMemcpyToSymbolAsync", command, "sheath::copy_async($V0+3, $1-2)", 4, 5},
      {"cudaMemcpyToSymbolAsync", command, "sheath::copy_async($V0+3, $1-2, $5)", 6, 6},
      {"cudaMemcpyFromSymbolAsync", command, "sheath::copy_async($0, $V1, $2)", 3, 3},
      {"cudaMemcpyFromSymbolAsync", command, "sheath::copy_async($0, $V1+3, $2)", 4, 5},
      {"cudaMemcpyFromSymbolAsync", command, "sheath::copy_async($0, $V1+3, $2, $5)", 6, 6},
      {"cudaMemset", command, "$Q.memset($*)$H", 3, 3},
      {"cudaMemsetAsync", command, "$S3.memset($0-2)", 3, 4},
      {"cudaMemcpy2D", call, "sheath::copy_rows($0-5)", 7, 7},
      {"cudaMemcpy2DAsync", call, "sheath::copy_rows($0-5)", 7, 7},
      {"cudaMemcpy2DAsync", call, "sheath::copy_rows($0-5, $7)", 8, 8},
      {"cudaMemset2D", name, "sheath::fill_rows"},
      {"cudaMemset2DAsync", name, "sheath::fill_rows"},
      {"cudaMemcpyKind", name, "sheath::copy_kind"},
      {"cudaMemcpyHostToHost", name, "sheath::host_to_host"},
      {"cudaMemcpyHostToDevice", name, "sheath::host_to_device"},
      {"cudaMemcpyDeviceToHost", name, "sheath::device_to_host"},
      {"cudaMemcpyDeviceToDevice", name, "sheath::device_to_device"},
      {"cudaMemcpyDefault", name, "sheath::any_direction"},
  };
}

std::vector<mapping> streams() {
  return {
      {"cudaDeviceSynchronize", command, "$D", 0, 0},
      {"cudaThreadSynchronize", command, "$D", 0, 0},
      {"cudaDeviceReset", command, "$D", 0, 0},
      {"cudaThreadExit", command, "$D", 0, 0},
      {"cudaStream_t", name, "sheath::stream"},
      {"cudaStreamCreate", name, "sheath::create_stream"},
      {"cudaStreamCreateWithFlags", name, "sheath::create_stream"},
      {"cudaStreamCreateWithPriority", call, "sheath::create_stream($0-1)", 3, 3},
      {"cudaStreamDestroy", name, "sheath::destroy_stream"},
      {"cudaStreamSynchronize", command, "$S0.wait()", 1, 1},
      {"cudaStreamQuery", command, "$S0.wait()", 1, 1},
      {"cudaStreamLegacy", name, "sheath::stream()"},
      {"cudaStreamPerThread", name, "sheath::stream()"},
      {"cudaStreamDefault", name, "0U"},
      {"cudaEventDefault", name, "0U"},
      {"cudaStreamNonBlocking", name, "1U"},
      {"cudaEventBlockingSync", name, "1U"},
      {"cudaEventDisableTiming", name, "2U"},
      {"cudaEvent_t", name, "sheath::marker"},
      {"cudaEventCreate", call, "sheath::create_marker($0)", 1, 2},
      {"cudaEventCreateWithFlags", call, "sheath::create_marker($0)", 2, 2},
      {"cudaEventDestroy", name, "sheath::destroy_marker"},
      {"cudaEventRecord", name, "sheath::record"},
      {"cudaEventSynchronize", name, "sheath::reached"},
      {"cudaEventQuery", name, "sheath::reached"},
      {"cudaStreamWaitEvent", call, "sheath::reached($1)", 2, 3},
      {"cudaEventElapsedTime", name, "sheath::elapsed_ms"},
  };
}

std::vector<mapping> errors() {
  return {
      {"cudaError_t", name, "sheath::error_code"},
      {"cudaError", name, "sheath::error_code"},
      {"cudaGetLastError", name, "sheath::take_last_error"},
      {"cudaPeekAtLastError", name, "sheath::peek_last_error"},
      {"cudaGetErrorString", name, "sheath::describe"},
      {"cudaGetErrorName", name, "sheath::error_name"},
      {"cudaSuccess", name, "sheath::success"},
      {"cudaErrorInvalidValue", name, "sheath::invalid_value"},
      {"cudaErrorMemoryAllocation", name, "sheath::out_of_memory"},
      {"cudaErrorInvalidConfiguration", name, "sheath::invalid_configuration"},
      {"cudaErrorNoDevice", name, "sheath::no_device"},
      {"cudaErrorInvalidDevice", name, "sheath::invalid_device"},
      {"cudaErrorInvalidResourceHandle", name, "sheath::invalid_handle"},
      {"cudaErrorNotReady", name, "sheath::not_ready"},
      {"cudaErrorNotSupported", name, "sheath::not_supported"},
      {"cudaErrorUnknown", name, "sheath::unknown_error"},
  };
}

std::vector<mapping> devices() {
  std::vector<mapping> rows = {
      {"cudaSetDevice", name, "sheath::set_device"},
      {"cudaGetDevice", name, "sheath::get_device"},
      {"cudaGetDeviceCount", name, "sheath::count_devices"},
      {"cudaDeviceProp", name, "sheath::device_properties"},
      {"cudaGetDeviceProperties", name, "sheath::get_properties"},
      {"cudaDeviceGetAttribute", name, "sheath::get_attribute"},
      {"cudaDeviceAttr", name, "sheath::device_attribute"},
      {"cudaDriverGetVersion", name, "sheath::get_version"},
      {"cudaRuntimeGetVersion", name, "sheath::get_version"},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", call, "sheath::resident_groups($0, $2)", 4, 4},
      {"cudaComputeModeDefault", name, "0"},
      {"cudaComputeModeProhibited", name, "2"},
      {"cudaSetDeviceFlags", ignored},
      {"cudaDeviceSetCacheConfig", ignored},
      {"cudaDeviceSetSharedMemConfig", ignored},
      {"cudaDeviceSetLimit", ignored},
      {"cudaFuncSetCacheConfig", ignored},
      {"cudaFuncSetSharedMemConfig", ignored},
      {"cudaFuncSetAttribute", ignored},
      {"cudaProfilerStart", ignored},
      {"cudaProfilerStop", ignored},
  };
  const std::pair<const char *, const char *> attributes[] = {
      {"MultiProcessorCount", "multiProcessorCount"},
      {"MaxThreadsPerBlock", "maxThreadsPerBlock"},
      {"MaxThreadsPerMultiProcessor", "maxThreadsPerMultiProcessor"},
      {"MaxBlockDimX", "maxThreadsDim, 0"},
      {"MaxBlockDimY", "maxThreadsDim, 1"},
      {"MaxBlockDimZ", "maxThreadsDim, 2"},
      {"MaxGridDimX", "maxGridSize, 0"},
      {"MaxGridDimY", "maxGridSize, 1"},
      {"MaxGridDimZ", "maxGridSize, 2"},
      {"MaxSharedMemoryPerBlock", "sharedMemPerBlock"},
      {"MaxSharedMemoryPerBlockOptin", "sharedMemPerBlockOptin"},
      {"MaxSharedMemoryPerMultiprocessor", "sharedMemPerMultiprocessor"},
      {"WarpSize", "warpSize"},
      {"ClockRate", "clockRate"},
      {"L2CacheSize", "l2CacheSize"},
      {"ComputeCapabilityMajor", "major"},
      {"ComputeCapabilityMinor", "minor"},
      {"ComputeMode", "computeMode"},
      {"Integrated", "integrated"},
      {"CanMapHostMemory", "canMapHostMemory"},
      {"ManagedMemory", "managedMemory"},
      {"CooperativeLaunch", "cooperativeLaunch"},
  };
  for (const auto &[attribute, field] : attributes)
    rows.push_back({std::string("cudaDevAttr") + attribute, name,
                    std::string("(sheath::attribute_of<&sheath::device_properties::") + field + ">)"});
  return rows;
}

std::vector<mapping> preprocessor() {
  return {
      {"__CUDA_ARCH__", qualifier, "SHEATH_DEVICE_LEVEL"},
      {"__CUDACC__", qualifier, "SHEATH_HAS_KERNELS"},
      {"CUDART_VERSION", name, "SHEATH_RUNTIME_LEVEL"},
      {"CUDA_VERSION", name, "SHEATH_RUNTIME_LEVEL"},
      {"__CUDACC_VER_MAJOR__", name, "SHEATH_RUNTIME_MAJOR"},
      {"__DRIVER_TYPES_H__", name, "SHEATH_CORE_HPP"},
      {"__CUDA_RUNTIME_H__", name, "SHEATH_CORE_HPP"},
      {"__CUDA_RUNTIME_API_H__", name, "SHEATH_CORE_HPP"},
      {"CUDART_INF_F", name, "HUGE_VALF"},
      {"CUDART_INF", name, "HUGE_VAL"},
      {"CUDART_NAN_F", name, "sycl::bit_cast<float>(0x7fffffffU)"},
      {"CUDART_PI_F", name, "3.141592654F"},
      {"CUDART_PI", name, "3.1415926535897931"},
      {"CUDART_SQRT_HALF_F", name, "0.707106781F"},
  };
}

} // namespace

std::vector<mapping_table> host_mappings() {
  return {
      {"Allocation", "memory is SYCL's unified shared memory", memory()},
      {"Copies and fills", "a copy or fill is a command of an in-order queue, and waits where CUDA's did", copies()},
      {"Streams and events", "each stream is an in-order queue", streams()},
      {"Errors", "error codes keep their values", errors()},
      {"Devices", "the program has one device, chosen once", devices()},
      {"Macros", "the macro's value no longer comes from CUDA", preprocessor()},
  };
}

} // namespace sheath::rewrite::migrate
