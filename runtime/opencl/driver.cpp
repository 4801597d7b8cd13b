#include "opencl/driver.hpp"

#include <dlfcn.h>

namespace sheath::runtime::opencl {
namespace {

struct known_error {
  cl_int code;
  status kind;
  const char *text;
};

constexpr known_error known_errors[] = {
    {CL_DEVICE_NOT_AVAILABLE, status::runtime, "the device is not available"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, status::memory_allocation, "the device has no room"},
    {CL_OUT_OF_RESOURCES, status::runtime, "the device is out of resources"},
    {CL_OUT_OF_HOST_MEMORY, status::memory_allocation, "the host has no room"},
    {CL_MEM_COPY_OVERLAP, status::invalid, "the two ranges overlap"},
    {CL_MISALIGNED_SUB_BUFFER_OFFSET, status::invalid, "the sub-buffer is not aligned"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, status::kernel, "a command has failed"},
    {CL_INVALID_CONTEXT, status::invalid, "an object belongs to another context"},
    {CL_INVALID_COMMAND_QUEUE, status::invalid, "this is not a queue"},
    {CL_INVALID_MEM_OBJECT, status::invalid, "this is not a memory object"},
    {CL_INVALID_KERNEL, status::invalid, "this is not a kernel"},
    {CL_INVALID_EVENT, status::invalid, "this is not an event"},
    {CL_INVALID_PROGRAM_EXECUTABLE, status::kernel_not_supported, "the kernel was not built for this device"},
    {CL_INVALID_ARG_INDEX, status::kernel_argument, "the kernel has no such argument"},
    {CL_INVALID_ARG_VALUE, status::kernel_argument, "an argument is of the wrong kind"},
    {CL_INVALID_ARG_SIZE, status::kernel_argument, "an argument has the wrong size"},
    {CL_INVALID_KERNEL_ARGS, status::kernel_argument, "an argument has not been set"},
    {CL_INVALID_WORK_GROUP_SIZE, status::nd_range, "the size of the groups does not suit the kernel"},
    {CL_INVALID_WORK_ITEM_SIZE, status::nd_range, "a group is too long"},
    {CL_INVALID_GLOBAL_WORK_SIZE, status::nd_range, "the launch is too large"},
};

template <class Function>
status bind(void *library, const char *symbol, Function *&function) {
  function = reinterpret_cast<Function *>(dlsym(library, symbol));
  return function != nullptr ? status::success
                             : fail(status::platform, "the OpenCL loader is too old: it lacks %s", symbol);
}

} // namespace

driver_functions driver;

status load_driver() {
  void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    return fail(status::platform, "no OpenCL loader is installed (%s)", dlerror());
#define SHEATH_OPENCL_BIND(name, symbol) SHEATH_TRY(bind(library, #symbol, driver.name));
  SHEATH_OPENCL_FUNCTIONS(SHEATH_OPENCL_BIND)
#undef SHEATH_OPENCL_BIND
  return status::success;
}

status driver_failure(cl_int code, const char *doing) {
  for (const known_error &each : known_errors)
    if (each.code == code)
      return fail(each.kind, "OpenCL failed while %s: %s (error %d)", doing, each.text, code);
  return fail(status::runtime, "OpenCL failed while %s (error %d)", doing, code);
}

} // namespace sheath::runtime::opencl
