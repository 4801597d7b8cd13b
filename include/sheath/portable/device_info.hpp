// Questions about the chosen device, which is the program's only one, number 0.
// Provides: device_properties device_attribute get_properties get_attribute get_device set_device count_devices
// Provides: get_version attribute_of chosen_properties choose_device reaches_peer
#ifndef SHEATH_DEVICE_INFO_HPP
#define SHEATH_DEVICE_INFO_HPP

#include "queues.hpp"

#include <algorithm>

namespace sheath {

/// The fields keep the names that the original code reads. Those with a value here describe what migrated code may
/// rely on, on any device.
struct device_properties {
  char name[256] = {};
  std::size_t totalGlobalMem = 0;
  std::size_t sharedMemPerBlock = 0;
  std::size_t sharedMemPerBlockOptin = 0;
  std::size_t sharedMemPerMultiprocessor = 0;
  std::size_t totalConstMem = 65536;
  int multiProcessorCount = 0;
  int maxThreadsPerBlock = 0;
  int maxThreadsPerMultiProcessor = 2048;
  int maxThreadsDim[3] = {1024, 1024, 64};
  int maxGridSize[3] = {0x7fffffff, 65535, 65535};
  int clockRate = 0;
  int l2CacheSize = 0;
  int warpSize = 32;
  int regsPerBlock = 65536;
  int major = 9;
  int minor = 0;
  int computeMode = 0;
  int integrated = 0;
  int canMapHostMemory = 0;
  int managedMemory = 0;
  int unifiedAddressing = 1;
  int concurrentKernels = 1;
  int deviceOverlap = 1;
  int asyncEngineCount = 1;
  int cooperativeLaunch = 0;
  int concurrentManagedAccess = 0;
  int ECCEnabled = 0;
  int regsPerMultiprocessor = 65536;
  int maxBlocksPerMultiProcessor = 32;
  int streamPrioritiesSupported = 1, memoryPoolsSupported = 1, hostRegisterSupported = 1;
  int globalL1CacheSupported = 1, localL1CacheSupported = 1, singleToDoublePrecisionPerfRatio = 2;
  std::size_t memPitch = 0x7fffffff, textureAlignment = 512, texturePitchAlignment = 32, surfaceAlignment = 512;
  int maxTexture1D = 131072, maxTexture1DLinear = 1 << 28, maxTextureCubemap = 32768;
  int maxTexture2D[2] = {131072, 65536}, maxTexture2DLinear[3] = {131072, 65000, 2097120};
  int maxTexture3D[3] = {16384, 16384, 16384};
  int maxTexture1DLayered[2] = {32768, 2048}, maxTexture2DLayered[3] = {32768, 32768, 2048};
  int maxSurface1D = 32768, maxSurface2D[2] = {131072, 65536}, maxSurface3D[3] = {16384, 16384, 16384};

  // What SYCL does not tell, and what migrated code cannot use.
  int memoryClockRate = 0, memoryBusWidth = 0, pciBusID = 0, pciDeviceID = 0, pciDomainID = 0, tccDriver = 0;
  int kernelExecTimeoutEnabled = 0, isMultiGpuBoard = 0, multiGpuBoardGroupID = 0, computePreemptionSupported = 0;
  int pageableMemoryAccess = 0, pageableMemoryAccessUsesHostPageTables = 0, directManagedMemAccessFromHost = 0;
  int hostNativeAtomicSupported = 0, canUseHostPointerForRegisteredMem = 0, cooperativeMultiDeviceLaunch = 0;
  int persistingL2CacheMaxSize = 0, accessPolicyMaxWindowSize = 0, clusterLaunch = 0, ipcEventSupported = 0;
  std::size_t reservedSharedMemPerBlock = 0;
  struct {
    char bytes[16];
  } uuid = {};
};

/// Reads one number from the properties.
using device_attribute = int (*)(const device_properties &);

template <auto Field, int Index = 0>
int attribute_of(const device_properties &properties) {
  if constexpr (std::is_array_v<std::remove_reference_t<decltype(properties.*Field)>>)
    return (properties.*Field)[Index];
  else
    return int(properties.*Field);
}

inline error_code set_device(int device) { return device == 0 ? success : portable::failed(invalid_device); }

inline error_code get_device(int *device) {
  *device = 0;
  return success;
}

inline error_code count_devices(int *count) {
  *count = 1;
  return success;
}

inline error_code choose_device(int *device, const device_properties * /*wanted*/) { return get_device(device); }

/// A device is not its own peer.
inline error_code reaches_peer(int *answer, int device, int peer) {
  *answer = 0;
  return set_device(device | peer);
}

inline error_code get_version(int *version) {
  *version = SHEATH_RUNTIME_LEVEL;
  return success;
}

inline error_code get_properties(device_properties *properties, int number) {
  namespace info = sycl::info::device;
  if (number != 0)
    return portable::failed(invalid_device);
  const sycl::device device = chosen_device();
  device_properties &found = *properties = {};
  device.get_info<info::name>().copy(found.name, sizeof(found.name) - 1);
  found.totalGlobalMem = device.get_info<info::global_mem_size>();
  found.sharedMemPerBlockOptin = found.sharedMemPerMultiprocessor = device.get_info<info::local_mem_size>();
  found.sharedMemPerBlock = std::min<std::size_t>(found.sharedMemPerBlockOptin, 49152);
  found.multiProcessorCount = int(device.get_info<info::max_compute_units>());
  found.maxThreadsPerBlock = int(std::min<std::size_t>(device.get_info<info::max_work_group_size>(), 1024));
  found.clockRate = int(device.get_info<info::max_clock_frequency>()) * 1000;
  found.l2CacheSize = int(device.get_info<info::global_mem_cache_size>());
  found.integrated = device.is_cpu() ? 1 : 0;
  found.canMapHostMemory = device.has(sycl::aspect::usm_host_allocations) ? 1 : 0;
  found.managedMemory = device.has(sycl::aspect::usm_shared_allocations) ? 1 : 0;
  found.concurrentManagedAccess = device.has(sycl::aspect::usm_atomic_shared_allocations) ? 1 : 0;
  found.ECCEnabled = device.get_info<info::error_correction_support>() ? 1 : 0;
  return success;
}

inline const device_properties &chosen_properties() {
  static const device_properties known = [] {
    device_properties found;
    require(get_properties(&found, 0));
    return found;
  }();
  return known;
}

inline error_code get_attribute(int *value, device_attribute attribute, int number) {
  *value = attribute(chosen_properties());
  return set_device(number);
}

} // namespace sheath

#endif
