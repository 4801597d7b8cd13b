// Error codes, questions about the device, and hints.
#include "rewrite/migrate/mappings.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

using enum form;

std::vector<mapping> errors() {
  std::vector<mapping> rows;
  add_names(rows, "cuda",
            "Error_t=error_code Error=error_code GetLastError=take_last_error PeekAtLastError=peek_last_error "
            "GetErrorString=describe GetErrorName=error_name Success=success",
            "sheath::$");
  add_names(rows, "cudaError",
            "InvalidValue=invalid_value MemoryAllocation=out_of_memory InvalidConfiguration=invalid_configuration "
            "InvalidPitchValue=invalid_pitch InvalidDeviceFunction=invalid_function NoDevice=no_device "
            "InvalidDevice=invalid_device InvalidResourceHandle=invalid_handle IllegalState=illegal_state "
            "NotReady=not_ready LaunchFailure=launch_failure NotSupported=not_supported "
            "GraphExecUpdateFailure=update_failure Unknown=unknown_error",
            "sheath::$");
  // The portable header gives none of these.
  add_names(rows, "cudaError",
            "InitializationError=3 CudartUnloading=4 ProfilerDisabled=5 ProfilerNotInitialized=6 "
            "ProfilerAlreadyStarted=7 ProfilerAlreadyStopped=8 InvalidSymbol=13 InvalidHostPointer=16 "
            "InvalidDevicePointer=17 InvalidTexture=18 InvalidTextureBinding=19 InvalidChannelDescriptor=20 "
            "InvalidMemcpyDirection=21 AddressOfConstant=22 TextureFetchFailed=23 TextureNotBound=24 "
            "SynchronizationError=25 InvalidFilterSetting=26 InvalidNormSetting=27 MixedDeviceExecution=28 "
            "NotYetImplemented=31 MemoryValueTooLarge=32 StubLibrary=34 InsufficientDriver=35 "
            "CallRequiresNewerDriver=36 InvalidSurface=37 DuplicateVariableName=43 DuplicateTextureName=44 "
            "DuplicateSurfaceName=45 DevicesUnavailable=46 IncompatibleDriverContext=49 MissingConfiguration=52 "
            "PriorLaunchFailure=53 LaunchMaxDepthExceeded=65 LaunchFileScopedTex=66 LaunchFileScopedSurf=67 "
            "SyncDepthExceeded=68 LaunchPendingCountExceeded=69 DeviceNotLicensed=102 "
            "SoftwareValidityNotEstablished=103 StartupFailure=127 InvalidKernelImage=200 DeviceUninitialized=201 "
            "MapBufferObjectFailed=205 UnmapBufferObjectFailed=206 ArrayIsMapped=207 AlreadyMapped=208 "
            "NoKernelImageForDevice=209 AlreadyAcquired=210 NotMapped=211 NotMappedAsArray=212 NotMappedAsPointer=213 "
            "ECCUncorrectable=214 UnsupportedLimit=215 DeviceAlreadyInUse=216 PeerAccessUnsupported=217 "
            "InvalidPtx=218 InvalidGraphicsContext=219 NvlinkUncorrectable=220 JitCompilerNotFound=221 "
            "UnsupportedPtxVersion=222 JitCompilationDisabled=223 UnsupportedExecAffinity=224 "
            "UnsupportedDevSideSync=225 Contained=226 InvalidSource=300 FileNotFound=301 "
            "SharedObjectSymbolNotFound=302 SharedObjectInitFailed=303 OperatingSystem=304 LossyQuery=402 "
            "SymbolNotFound=500 IllegalAddress=700 LaunchOutOfResources=701 LaunchTimeout=702 "
            "LaunchIncompatibleTexturing=703 PeerAccessAlreadyEnabled=704 PeerAccessNotEnabled=705 "
            "SetOnActiveProcess=708 ContextIsDestroyed=709 Assert=710 TooManyPeers=711 "
            "HostMemoryAlreadyRegistered=712 HostMemoryNotRegistered=713 HardwareStackError=714 "
            "IllegalInstruction=715 MisalignedAddress=716 InvalidAddressSpace=717 InvalidPc=718 "
            "CooperativeLaunchTooLarge=720 TensorMemoryLeak=721 NotPermitted=800 SystemNotReady=802 "
            "SystemDriverMismatch=803 CompatNotSupportedOnDevice=804 MpsConnectionFailed=805 MpsRpcFailure=806 "
            "MpsServerNotReady=807 MpsMaxClientsReached=808 MpsMaxConnectionsReached=809 MpsClientTerminated=810 "
            "CdpNotSupported=811 CdpVersionMismatch=812 StreamCaptureUnsupported=900 StreamCaptureInvalidated=901 "
            "StreamCaptureMerge=902 StreamCaptureUnmatched=903 StreamCaptureUnjoined=904 StreamCaptureIsolation=905 "
            "StreamCaptureImplicit=906 CapturedEvent=907 StreamCaptureWrongThread=908 Timeout=909 ExternalDevice=911 "
            "InvalidClusterSize=912 FunctionNotLoaded=913 InvalidResourceType=914 InvalidResourceConfiguration=915",
            "sheath::error_code($)");
  return rows;
}

/// Each attribute's field; a digit after a colon is a subscript.
constexpr llvm::StringLiteral attributes =
    "MultiProcessorCount=multiProcessorCount MaxThreadsPerBlock=maxThreadsPerBlock WarpSize=warpSize "
    "MaxThreadsPerMultiProcessor=maxThreadsPerMultiProcessor MaxBlocksPerMultiprocessor=maxBlocksPerMultiProcessor "
    "MaxBlockDimX=maxThreadsDim:0 MaxBlockDimY=maxThreadsDim:1 MaxBlockDimZ=maxThreadsDim:2 "
    "MaxGridDimX=maxGridSize:0 MaxGridDimY=maxGridSize:1 MaxGridDimZ=maxGridSize:2 "
    "MaxSharedMemoryPerBlock=sharedMemPerBlock MaxSharedMemoryPerBlockOptin=sharedMemPerBlockOptin "
    "MaxSharedMemoryPerMultiprocessor=sharedMemPerMultiprocessor "
    "ReservedSharedMemoryPerBlock=reservedSharedMemPerBlock "
    "MaxRegistersPerBlock=regsPerBlock MaxRegistersPerMultiprocessor=regsPerMultiprocessor "
    "TotalConstantMemory=totalConstMem MaxPitch=memPitch L2CacheSize=l2CacheSize ClockRate=clockRate "
    "MemoryClockRate=memoryClockRate GlobalMemoryBusWidth=memoryBusWidth ComputeCapabilityMajor=major "
    "ComputeCapabilityMinor=minor ComputeMode=computeMode Integrated=integrated CanMapHostMemory=canMapHostMemory "
    "ManagedMemory=managedMemory ConcurrentManagedAccess=concurrentManagedAccess UnifiedAddressing=unifiedAddressing "
    "PageableMemoryAccess=pageableMemoryAccess DirectManagedMemAccessFromHost=directManagedMemAccessFromHost "
    "PageableMemoryAccessUsesHostPageTables=pageableMemoryAccessUsesHostPageTables "
    "HostNativeAtomicSupported=hostNativeAtomicSupported HostRegisterSupported=hostRegisterSupported "
    "CanUseHostPointerForRegisteredMem=canUseHostPointerForRegisteredMem MemoryPoolsSupported=memoryPoolsSupported "
    "CooperativeLaunch=cooperativeLaunch CooperativeMultiDeviceLaunch=cooperativeMultiDeviceLaunch "
    "ClusterLaunch=clusterLaunch IpcEventSupport=ipcEventSupported GpuOverlap=deviceOverlap "
    "ConcurrentKernels=concurrentKernels AsyncEngineCount=asyncEngineCount KernelExecTimeout=kernelExecTimeoutEnabled "
    "StreamPrioritiesSupported=streamPrioritiesSupported ComputePreemptionSupported=computePreemptionSupported "
    "GlobalL1CacheSupported=globalL1CacheSupported LocalL1CacheSupported=localL1CacheSupported "
    "SingleToDoublePrecisionPerfRatio=singleToDoublePrecisionPerfRatio EccEnabled=ECCEnabled TccDriver=tccDriver "
    "PciBusId=pciBusID PciDeviceId=pciDeviceID PciDomainId=pciDomainID IsMultiGpuBoard=isMultiGpuBoard "
    "MultiGpuBoardGroupID=multiGpuBoardGroupID MaxPersistingL2CacheSize=persistingL2CacheMaxSize "
    "MaxAccessPolicyWindowSize=accessPolicyMaxWindowSize TextureAlignment=textureAlignment "
    "TexturePitchAlignment=texturePitchAlignment SurfaceAlignment=surfaceAlignment MaxTexture1DWidth=maxTexture1D "
    "MaxTexture1DLinearWidth=maxTexture1DLinear MaxTexture2DWidth=maxTexture2D:0 MaxTexture2DHeight=maxTexture2D:1 "
    "MaxTexture3DWidth=maxTexture3D:0 MaxTexture3DHeight=maxTexture3D:1 MaxTexture3DDepth=maxTexture3D:2";

std::vector<mapping> devices() {
  std::vector<mapping> rows = {
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", call, "sheath::resident_groups($0, $2-3)", 4, 4},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", call, "sheath::resident_groups($0, $2-3)", 5, 5},
      {"cudaFuncGetAttributes", call, "sheath::get_kernel_properties($0)", 2, 2},
  };
  for (const std::string kind : {"", "WithFlags", "VariableSMem", "VariableSMemWithFlags"}) {
    const std::string asked = "cudaOccupancyMaxPotentialBlockSize" + kind;
    rows.push_back({asked, call, "sheath::suggest_shape($0-1)", 3, 3});
    rows.push_back({asked, call, "sheath::suggest_shape($0-1, $3)", 4, 4});
    rows.push_back({asked, call, "sheath::suggest_shape($0-1, $3-4)", 5, 6});
  }
  add_names(rows, "cuda",
            "FuncAttributes=kernel_properties SetDevice=set_device GetDevice=get_device GetDeviceCount=count_devices "
            "ChooseDevice=choose_device DeviceCanAccessPeer=reaches_peer DeviceProp=device_properties "
            "GetDeviceProperties=get_properties DeviceGetAttribute=get_attribute DeviceAttr=device_attribute "
            "DriverGetVersion=get_version RuntimeGetVersion=get_version",
            "sheath::$");
  rows.push_back({"cudaDeviceEnablePeerAccess", call, "sheath::set_device(-1)", 2, 2});
  rows.push_back({"cudaDeviceDisablePeerAccess", call, "sheath::set_device(-1)", 1, 1});
  add_names(rows, "cudaComputeMode", "=int Default=0 Exclusive=1 Prohibited=2 ExclusiveProcess=3");
  for (const llvm::StringRef each : llvm::split(attributes, ' ')) {
    const auto [attribute, member] = each.split('=');
    const auto [field, subscript] = member.split(':');
    rows.push_back({("cudaDevAttr" + attribute).str(), name,
                    ("(sheath::attribute_of<&sheath::device_properties::" + field + (subscript.empty() ? "" : ", ") +
                     subscript + ">)")
                        .str()});
  }
  return rows;
}

std::vector<mapping> hints() {
  std::vector<mapping> rows;
  add_hints(rows,
            "cudaMemPrefetchAsync cudaMemPrefetchAsync_v2 cudaMemAdvise cudaMemAdvise_v2 cudaStreamAttachMemAsync "
            "cudaMemPoolSetAttribute cudaMemPoolTrimTo cudaMemPoolDestroy cudaDeviceSetMemPool "
            "cudaDeviceSetCacheConfig cudaThreadSetCacheConfig cudaDeviceSetSharedMemConfig "
            "cudaFuncSetCacheConfig cudaFuncSetSharedMemConfig cudaFuncSetAttribute cudaStreamSetAttribute "
            "cudaCtxResetPersistingL2Cache cudaProfilerStart cudaProfilerStop nvtxMark nvtxMarkA nvtxRangePush "
            "nvtxRangePushA nvtxRangePop nvtxRangeStart nvtxRangeStartA nvtxRangeEnd");
  add_names(rows, "nvtx", "RangeId_t=std::size_t");
  add_names(rows, "cuda",
            "SetDeviceFlags=set_device_flags GetDeviceFlags=get_device_flags DeviceSetLimit=set_limit "
            "ThreadSetLimit=set_limit DeviceGetLimit=get_limit ThreadGetLimit=get_limit MemLocation=location "
            "AccessPolicyWindow=access_window StreamAttrValue=stream_attribute",
            "sheath::$");
  add_names(rows, "cuda",
            "Limit=int FuncCache=int FuncAttribute=int SharedMemConfig=int MemoryAdvise=int MemLocationType=int "
            "MemPoolAttr=int AccessProperty=int StreamAttrID=int CpuDeviceId=(-1) InvalidDeviceId=(-2) "
            "OccupancyDefault=0U StreamAttributeAccessPolicyWindow=1 MemAllocationTypePinned=1 MemHandleTypeNone=0");
  add_names(rows, "cudaDevice",
            "ScheduleAuto=0U ScheduleSpin=1U ScheduleYield=2U ScheduleBlockingSync=4U BlockingSync=4U ScheduleMask=7U "
            "MapHost=8U LmemResizeToMax=16U");
  add_names(rows, "cudaLimit",
            "StackSize=0 PrintfFifoSize=1 MallocHeapSize=2 DevRuntimeSyncDepth=3 DevRuntimePendingLaunchCount=4 "
            "MaxL2FetchGranularity=5 PersistingL2CacheSize=6");
  add_names(rows, "cudaFunc",
            "CachePreferNone=0 CachePreferShared=1 CachePreferL1=2 CachePreferEqual=3 "
            "AttributeMaxDynamicSharedMemorySize=8 AttributePreferredSharedMemoryCarveout=9");
  add_names(rows, "cudaShared",
            "MemBankSizeDefault=0 MemBankSizeFourByte=1 MemBankSizeEightByte=2 memCarveoutDefault=(-1) "
            "memCarveoutMaxL1=0 memCarveoutMaxShared=100");
  add_names(rows, "cudaMemAdvise",
            "SetReadMostly=1 UnsetReadMostly=2 SetPreferredLocation=3 UnsetPreferredLocation=4 SetAccessedBy=5 "
            "UnsetAccessedBy=6");
  add_names(rows, "cudaMemLocationType", "Invalid=0 Device=1 Host=2");
  add_names(rows, "cudaMemPool",
            "ReuseFollowEventDependencies=1 ReuseAllowOpportunistic=2 ReuseAllowInternalDependencies=3 "
            "AttrReleaseThreshold=4");
  add_names(rows, "cudaAccessProperty", "Normal=0 Streaming=1 Persisting=2");
  return rows;
}

} // namespace

std::vector<mapping_table> query_mappings() {
  return {
      {"Errors", "error codes keep their values", errors()},
      {"Devices", "the program has one device, chosen once", devices()},
      {"Hints and settings", "this setting changes no result", hints()},
  };
}

} // namespace sheath::rewrite::migrate
