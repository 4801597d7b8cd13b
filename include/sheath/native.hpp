// What SYCL's interoperability asks of the runtime library. Handles of OpenCL and CUDA are plain pointers here.
#pragma once

#include <sheath/runtime.hpp>

namespace sheath::runtime {

/// A device's `cl_context` or `CUcontext`.
status native_context(device &of, void *&handle) noexcept;

/// Gives a queue's `cl_command_queue` or `CUstream`, once it holds all that the queue has been given. From now on, what
/// the program puts there counts as the queue's own work.
status lend_queue(queue &which, void *&handle) noexcept;

/// For a host task of the queue: the same handle, and then the wait for what the task has put there.
status borrow_queue(queue &which, void *&handle) noexcept;
status return_queue(queue &which) noexcept;

/// Opens a queue whose commands go to the program's own handle. Closing it waits for them.
status adopt_queue(device &on, void *handle, bool in_order, queue *&opened) noexcept;

namespace opencl {

enum class handle_kind { context, queue, memory, kernel, event };

void retain(handle_kind kind, void *handle) noexcept;
void release(handle_kind kind, void *handle) noexcept;

void *platform_id(const device &of) noexcept;
void *device_id(const device &of) noexcept;
/// The device with this `cl_device_id`, or the first with this `cl_platform_id`.
status find_device(void *id, device *&found) noexcept;

/// The `cl_context` of a queue, a memory object, a kernel or an event.
status context_of(handle_kind kind, void *handle, void *&context) noexcept;
/// The devices of a `cl_context`, each as an object whose memory and queues belong to that context.
status adopt_context(void *context, device *(&members)[max_devices], std::size_t &count) noexcept;

struct queue_facts {
  void *device_id;
  bool is_in_order;
  bool has_profiling;
};
status describe_queue(void *handle, queue_facts &found) noexcept;

/// A `cl_event`, with a reference, that ends with a command. Null if that has finished already.
status native_event(event of, void *&handle) noexcept;
status adopt_event(device &on, void *handle, event &adopted) noexcept;

/// A `cl_mem` for a range of an allocation. It lasts as long as that, and holds the very same bytes.
status memory_object(device &on, const void *start, std::size_t bytes, void *&handle) noexcept;
status size_of_memory(void *handle, std::size_t &bytes) noexcept;
/// Copies between a `cl_mem` and the host, and waits for that.
status read_memory(device &on, void *handle, void *target, std::size_t bytes) noexcept;
status write_memory(device &on, void *handle, const void *source, std::size_t bytes) noexcept;

struct kernel_facts {
  char name[256];
  std::uint32_t argument_count;
};
status describe_kernel(void *handle, kernel_facts &found) noexcept;
status largest_group(device &on, void *handle, std::uint32_t &items) noexcept;
/// The `cl_kernel` of a kernel that sheath++ built. Its parameters are those of <sheath/abi/spirv.hpp>.
status native_kernel(device &on, const abi::kernel &code, void *&handle) noexcept;

struct kernel_argument {
  enum class form { value, address, local };

  unsigned index;
  form kind;
  std::size_t bytes;
  const void *data; ///< the value's bytes, or the address itself
};

/// The `source` of a command of the kind `native_launch`. Extents have axis 0 fastest.
struct native_launch {
  void *kernel;
  unsigned dimensions;
  std::size_t global[3], offset[3];
  std::size_t items[3]; ///< zeros leave the choice to the driver
  const kernel_argument *arguments;
  std::size_t argument_count;
};

} // namespace opencl
} // namespace sheath::runtime
