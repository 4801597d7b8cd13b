// An OpenCL context, with its shared virtual memory. A platform has one of the runtime's, and the program may add its own.
#pragma once

#include "core/device.hpp"
#include "core/heap.hpp"
#include "opencl/driver.hpp"

#include <mutex>

namespace sheath::runtime::opencl {

class member;

/// Which kernels take their `abi::spirv_entry::serial`. The last two are the values of `SHEATH_OPENCL_GROUPS`.
enum class serial_groups { where_faster = -1, all, none };

/// Like devices, it lasts as long as the program.
class context {
public:
  /// With a null handle, the driver's context is made at its first use.
  context(cl_platform_id owner, serial_groups which, cl_context adopted)
      : platform(owner), serial(which), handle_(adopted) {}

  member &add_member(cl_device_id id, const device_info &info);

  /// Every use of the driver begins with it. It fails once a command has failed on one of the devices.
  status open();
  cl_context handle() const { return handle_.load(); }
  /// Makes the context lost, and returns the failure.
  status lose(cl_int code);

  status allocate(cl_svm_mem_flags flags, std::size_t bytes, void *&block);
  void release(void *block);
  std::size_t allocated_bytes();

  /// A memory object for a range of a block.
  status alias(const void *start, std::size_t bytes, cl_mem &found);

  /// Lets a kernel reach every block, since its closure and its memory may point into any. `seen` starts as zero and
  /// belongs to the kernel.
  status show_blocks(cl_kernel to, std::uint64_t &seen);

  const cl_platform_id platform;
  const serial_groups serial;
  stored_vector<member *> members;

private:
  struct view {
    void *block;
    const void *start; ///< null for the object of the whole block
    std::size_t bytes;
    cl_mem handle;
  };

  status whole_view(std::size_t index, cl_mem &found);

  std::atomic<cl_context> handle_;
  std::atomic<cl_int> loss_{CL_SUCCESS};
  std::mutex lock_;
  stored_vector<void *> blocks_;
  stored_vector<std::size_t> sizes_;
  stored_vector<view> views_;
  std::uint64_t version_ = 1; ///< of `blocks_`
};

} // namespace sheath::runtime::opencl
