// The part of OpenCL that the runtime uses. The ICD loader is opened at run time, so a program starts without it.
#pragma once

#include "core/support.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

namespace sheath::runtime::opencl {

// clang-format off
/// Each row is our name and the loader's symbol.
#define SHEATH_OPENCL_FUNCTIONS(ROW)                                                                                   \
  ROW(platforms, clGetPlatformIDs)                                                                                     \
  ROW(platform_info, clGetPlatformInfo)                                                                                \
  ROW(devices, clGetDeviceIDs)                                                                                         \
  ROW(device_info, clGetDeviceInfo)                                                                                    \
  ROW(create_context, clCreateContext)                                                                                 \
  ROW(context_info, clGetContextInfo)                                                                                  \
  ROW(retain_context, clRetainContext)                                                                                 \
  ROW(release_context, clReleaseContext)                                                                               \
  ROW(create_queue, clCreateCommandQueueWithProperties)                                                                \
  ROW(queue_info, clGetCommandQueueInfo)                                                                               \
  ROW(retain_queue, clRetainCommandQueue)                                                                              \
  ROW(release_queue, clReleaseCommandQueue)                                                                            \
  ROW(flush, clFlush)                                                                                                  \
  ROW(allocate, clSVMAlloc)                                                                                            \
  ROW(free, clSVMFree)                                                                                                 \
  ROW(copy, clEnqueueSVMMemcpy)                                                                                        \
  ROW(fill, clEnqueueSVMMemFill)                                                                                       \
  ROW(create_buffer, clCreateBuffer)                                                                                   \
  ROW(create_sub_buffer, clCreateSubBuffer)                                                                            \
  ROW(memory_info, clGetMemObjectInfo)                                                                                 \
  ROW(retain_memory, clRetainMemObject)                                                                                \
  ROW(release_memory, clReleaseMemObject)                                                                              \
  ROW(read_buffer, clEnqueueReadBuffer)                                                                                \
  ROW(write_buffer, clEnqueueWriteBuffer)                                                                              \
  ROW(create_program, clCreateProgramWithIL)                                                                           \
  ROW(build_program, clBuildProgram)                                                                                   \
  ROW(build_info, clGetProgramBuildInfo)                                                                               \
  ROW(release_program, clReleaseProgram)                                                                               \
  ROW(create_kernel, clCreateKernel)                                                                                   \
  ROW(kernel_info, clGetKernelInfo)                                                                                    \
  ROW(group_info, clGetKernelWorkGroupInfo)                                                                            \
  ROW(retain_kernel, clRetainKernel)                                                                                   \
  ROW(release_kernel, clReleaseKernel)                                                                                 \
  ROW(set_argument, clSetKernelArg)                                                                                    \
  ROW(set_address, clSetKernelArgSVMPointer)                                                                           \
  ROW(set_reach, clSetKernelExecInfo)                                                                                  \
  ROW(launch, clEnqueueNDRangeKernel)                                                                                  \
  ROW(marker, clEnqueueMarkerWithWaitList)                                                                             \
  ROW(barrier, clEnqueueBarrierWithWaitList)                                                                           \
  ROW(wait_for_events, clWaitForEvents)                                                                                \
  ROW(event_info, clGetEventInfo)                                                                                      \
  ROW(event_time, clGetEventProfilingInfo)                                                                             \
  ROW(create_user_event, clCreateUserEvent)                                                                            \
  ROW(end_user_event, clSetUserEventStatus)                                                                            \
  ROW(retain_event, clRetainEvent)                                                                                     \
  ROW(release_event, clReleaseEvent)
// clang-format on

struct driver_functions {
#define SHEATH_OPENCL_MEMBER(name, symbol) decltype(&::symbol) name;
  SHEATH_OPENCL_FUNCTIONS(SHEATH_OPENCL_MEMBER)
#undef SHEATH_OPENCL_MEMBER
};

/// Usable once `load_driver` has succeeded.
extern driver_functions driver;

status load_driver();

[[gnu::cold]] status driver_failure(cl_int code, const char *doing);

/// Turns the driver's result into a status. `doing` completes "OpenCL failed while ...".
inline status check(cl_int code, const char *doing) {
  return code == CL_SUCCESS ? status::success : driver_failure(code, doing);
}

/// Calls one of the functions that describe an object, for an answer of fixed size.
template <class Function, class Object, class Answer>
status ask(Function function, Object object, cl_uint question, Answer &answer) {
  return check(function(object, question, sizeof(Answer[1]), static_cast<void *>(&answer), nullptr),
               "describing an object");
}

/// Calls one of the functions that make an object.
template <class Handle, class Function, class... Arguments>
status create(Handle &made, const char *doing, Function function, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  made = function(arguments..., &code);
  return check(code, doing);
}

/// Holds one reference to an event.
class held_event {
public:
  held_event() = default;
  /// Takes a further reference.
  explicit held_event(cl_event shared) : handle_(shared) {
    if (shared != nullptr)
      (void)driver.retain_event(shared);
  }
  held_event(held_event &&other) noexcept : handle_(other.give_up()) {}
  held_event &operator=(held_event other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~held_event() {
    if (handle_ != nullptr)
      (void)driver.release_event(handle_);
  }

  cl_event get() const { return handle_; }
  cl_event *address() { return &handle_; }
  cl_event give_up() { return std::exchange(handle_, nullptr); }

private:
  cl_event handle_ = nullptr;
};

} // namespace sheath::runtime::opencl
