// The runtime API.
#include "rewrite/migrate/mappings.hpp"

namespace sheath::rewrite::migrate {
namespace {

using enum form;

std::vector<mapping> memory() {
  std::vector<mapping> rows = {
      {"cudaMalloc", name, "sheath::malloc_device"},
      {"cudaMallocAsync", call, "sheath::malloc_device($0-1)", 3, 4},
      {"cudaMallocFromPoolAsync", call, "sheath::malloc_device($0-1)", 4, 4},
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
      {"cudaGetSymbolSize", call, "sheath::size_of($0, $V1)", 2, 2},
      {"cudaMemGetInfo", name, "sheath::memory_left"},
      {"cudaPointerAttributes", name, "sheath::pointer_properties"},
      {"cudaPointerGetAttributes", name, "sheath::get_pointer_properties"},
      {"cudaMemPool_t", name, "sheath::pool"},
      {"cudaMemPoolProps", name, "sheath::pool_properties"},
      {"cudaDeviceGetDefaultMemPool", call, "sheath::find_pool($0)", 2, 2},
      {"cudaDeviceGetMemPool", call, "sheath::find_pool($0)", 2, 2},
      {"cudaMemPoolCreate", call, "sheath::find_pool($0)", 2, 2},
  };
  add_names(rows, "cuda", "MemoryType=int");
  add_names(rows, "cudaMemoryType", "Unregistered=0 Host=1 Device=2 Managed=3");
  add_names(rows, "cudaHostAlloc", "Default=0U Portable=1U Mapped=2U WriteCombined=4U");
  add_names(rows, "cudaHostRegister", "Default=0U Portable=1U Mapped=2U ReadOnly=8U");
  add_names(rows, "cudaMemAttach", "Global=1U Host=2U Single=4U");
  return rows;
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
      {"cudaMemcpy2DAsync", call, "sheath::copy_rows_async($0-5)", 7, 7},
      {"cudaMemcpy2DAsync", call, "sheath::copy_rows_async($0-5, $7)", 8, 8},
      {"cudaMemcpyPeer", command, "$Q.memcpy($0, $2, $4).wait()", 5, 5},
      {"cudaMemcpyPeerAsync", command, "sheath::copy_async($0, $2, $4)", 5, 5},
      {"cudaMemcpyPeerAsync", command, "sheath::copy_async($0, $2, $4-5)", 6, 6},
      {"cudaMemset2D", name, "sheath::fill_rows"},
      {"cudaMemset2DAsync", name, "sheath::fill_rows_async"},
      {"cudaMemcpyKind", name, "sheath::copy_kind"},
      {"cudaMemcpyHostToHost", name, "sheath::host_to_host"},
      {"cudaMemcpyHostToDevice", name, "sheath::host_to_device"},
      {"cudaMemcpyDeviceToHost", name, "sheath::device_to_host"},
      {"cudaMemcpyDeviceToDevice", name, "sheath::device_to_device"},
      {"cudaMemcpyDefault", name, "sheath::any_direction"},
  };
}

std::vector<mapping> streams() {
  std::vector<mapping> rows = {
      {"cudaDeviceSynchronize", command, "$D", 0, 0},
      {"cudaThreadSynchronize", command, "$D", 0, 0},
      {"cudaDeviceReset", command, "$D", 0, 0},
      {"cudaThreadExit", command, "$D", 0, 0},
      {"cudaStream_t", name, "sheath::stream"},
      {"CUstream_st", name, "sycl::queue"},
      {"cudaStreamCreate", name, "sheath::create_stream"},
      {"cudaStreamCreateWithFlags", name, "sheath::create_stream"},
      {"cudaStreamCreateWithPriority", name, "sheath::create_stream"},
      {"cudaStreamDestroy", name, "sheath::destroy_stream"},
      {"cudaStreamSynchronize", command, "$S0.wait()", 1, 1},
      {"cudaStreamQuery", name, "sheath::stream_progress"},
      {"cudaStreamGetFlags", name, "sheath::stream_flags"},
      {"cudaStreamGetPriority", name, "sheath::stream_priority"},
      {"cudaDeviceGetStreamPriorityRange", name, "sheath::priority_range"},
      {"cudaStreamLegacy", name, "sheath::stream()"},
      {"cudaStreamPerThread", name, "sheath::thread_stream()"},
      {"cudaHostFn_t", name, "sheath::host_function"},
      {"cudaLaunchHostFunc", name, "sheath::call_on_host"},
      {"cudaStreamCallback_t", name, "sheath::stream_callback"},
      {"cudaStreamAddCallback", call, "sheath::add_callback($0-2)", 4, 4},
      {"cudaLaunchKernel", name, "sheath::launch_kernel"},
      {"cudaEvent_t", name, "sheath::marker"},
      {"CUevent_st", name, "sheath::marker_state"},
      {"cudaEventCreate", name, "sheath::create_marker"},
      {"cudaEventCreateWithFlags", name, "sheath::create_marker"},
      {"cudaEventDestroy", name, "sheath::destroy_marker"},
      {"cudaEventRecord", name, "sheath::record"},
      {"cudaEventRecordWithFlags", call, "sheath::record($*)", 1, 2},
      {"cudaEventRecordWithFlags", call, "sheath::record($0-1)", 3, 3},
      {"cudaEventSynchronize", name, "sheath::reached"},
      {"cudaEventQuery", name, "sheath::marker_progress"},
      {"cudaStreamWaitEvent", call, "sheath::follow($0-1)", 2, 3},
      {"cudaEventElapsedTime", name, "sheath::elapsed_ms"},
  };
  add_names(rows, "cudaStream", "Default=0U NonBlocking=1U");
  add_names(rows, "cudaEvent",
            "Default=0U RecordDefault=0U WaitDefault=0U BlockingSync=1U RecordExternal=1U "
            "WaitExternal=1U DisableTiming=2U");
  return rows;
}

std::vector<mapping> preprocessor() {
  std::vector<mapping> rows = {
      {"__CUDA_ARCH__", qualifier, "SHEATH_DEVICE_LEVEL"},
      {"__CUDACC__", qualifier, "SHEATH_HAS_KERNELS"},
      {"CUDARTAPI", qualifier},
      {"CUDART_VERSION", name, "SHEATH_RUNTIME_LEVEL"},
      {"__CUDART_API_VERSION", name, "SHEATH_RUNTIME_LEVEL"},
      {"CUDA_VERSION", name, "SHEATH_RUNTIME_LEVEL"},
      {"__CUDACC_VER_MAJOR__", name, "SHEATH_RUNTIME_MAJOR"},
      {"__DRIVER_TYPES_H__", name, "SHEATH_CORE_HPP"},
      {"__CUDA_RUNTIME_H__", name, "SHEATH_CORE_HPP"},
      {"__CUDA_RUNTIME_API_H__", name, "SHEATH_CORE_HPP"},
  };
  add_names(rows, "CUDART_",
            "INF_F=HUGE_VALF NAN_F=sycl::bit_cast<float>(0x7fffffffU) MIN_DENORM_F=0x1p-149F "
            "MAX_NORMAL_F=0x1.fffffep127F NORM_HUGE_F=0x1.fffffep127F NEG_ZERO_F=(-0.0F) ZERO_F=0.0F ONE_F=1.0F "
            "THIRD_F=0.333333333F SQRT_HALF_F=0.707106781F SQRT_TWO_F=1.414213562F PI_F=3.141592654F "
            "PIO2_F=1.570796327F PIO4_F=0.785398163F 2_OVER_PI_F=0.636619772F SQRT_2_OVER_PI_F=0.797884561F "
            "L2E_F=1.442695041F L2T_F=3.321928094F LG2_F=0.301029996F LGE_F=0.434294482F LN2_F=0.693147181F "
            "LNT_F=2.302585093F");
  add_names(rows, "CUDART_",
            "INF=HUGE_VAL NAN=sycl::bit_cast<double>(0xfff8000000000000ULL) MIN_DENORM=0x1p-1074 NEG_ZERO=(-0.0) "
            "ZERO=0.0 ONE=1.0 THIRD=0.33333333333333333 SQRT_HALF=0.70710678118654757 SQRT_TWO=1.4142135623730951 "
            "PI=3.1415926535897931 PIO2=1.5707963267948966 PIO4=0.78539816339744828 2_OVER_PI=0.63661977236758138 "
            "SQRT_2PI=2.5066282746310007 L2E=1.4426950408889634 L2T=3.3219280948873622 LG2=0.30102999566398120 "
            "LGE=0.43429448190325182 LN2=0.69314718055994529 LNT=2.3025850929940459");
  return rows;
}

} // namespace

std::vector<mapping_table> host_mappings() {
  return {
      {"Allocation", "memory is SYCL's unified shared memory", memory()},
      {"Copies and fills", "a copy or fill is a command of an in-order queue, and waits where CUDA's did", copies()},
      {"Streams and events", "each stream is an in-order queue", streams()},
      {"Macros", "the macro's value no longer comes from CUDA", preprocessor()},
  };
}

} // namespace sheath::rewrite::migrate
