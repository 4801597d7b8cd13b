#include "opencl/device.hpp"

#include "core/allocations.hpp"
#include "core/exit.hpp"
#include "opencl/stream.hpp"

#include <algorithm>
#include <cstdlib>
#include <sys/syscall.h>
#include <unistd.h>

namespace sheath::runtime::opencl {
namespace {

constexpr std::size_t min_alignment = 256; // as CUDA's, which migrated code may rely on

/// A driver's own destructors run before any handler that is older than they are, and it makes some only as it
/// compiles. The main thread's variables are destroyed before all of those.
void drain_before_the_driver_ends() {
  struct last_wait {
    ~last_wait() { drain_at_exit(); }
  };
  [[maybe_unused]] static const int for_other_threads = std::atexit(drain_at_exit);
  if (syscall(SYS_gettid) == getpid()) {
    static thread_local const last_wait for_main_thread;
  }
}

} // namespace

cl_svm_mem_flags member::shared_flags() const {
  return CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | (info.shares_atomics ? CL_MEM_SVM_ATOMICS : 0);
}

status member::native_context(void *&handle) {
  SHEATH_TRY(home.open());
  handle = home.handle();
  return status::success;
}

status member::open_stream(stream *&opened) {
  void *log = nullptr;
  SHEATH_TRY(home.allocate(shared_flags(), sizeof(abi::spirv_log), log));
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue native = nullptr;
  if (const status made = create(native, "making a queue", driver.create_queue, home.handle(), id, properties);
      made != status::success) {
    home.release(log);
    return made;
  }
  auto *added = new (take_from_heap(sizeof(command_queue))) command_queue(*this, native, *new (log) abi::spirv_log{});
  while (!newest_stream_.compare_exchange_weak(added->older, added)) {
  }
  opened = added;
  drain_before_the_driver_ends();
  return status::success;
}

status member::allocate(allocation &request, std::size_t alignment, void *&block) {
  alignment = std::max(alignment, min_alignment);
  if (request.bytes > info.global_bytes)
    return fail(status::memory_allocation, "%s has no room for %zu bytes", info.name, request.bytes);
  SHEATH_TRY(home.allocate(request.kind == memory_kind::device ? CL_MEM_READ_WRITE : shared_flags(),
                           alignment + request.bytes + allocation_gap, block));
  request.start = reinterpret_cast<void *>(round_up(address_of(block), alignment));
  return status::success;
}

status member::release(memory_kind /*kind*/, void *block) {
  home.release(block);
  return status::success;
}

/// OpenCL does not tell what other programs hold.
status member::free_memory(std::size_t &bytes) {
  bytes = info.global_bytes - std::min<std::size_t>(info.global_bytes, home.allocated_bytes());
  return status::success;
}

status member::settle() {
  for (const member *each : home.members)
    for (command_queue *queue = each->newest_stream_; queue != nullptr; queue = queue->older)
      SHEATH_TRY(queue->wait_for_all());
  return status::success;
}

status member::pin(const void *start, std::size_t /*bytes*/, void *&for_kernels) {
  for_kernels = info.reaches_host_memory ? const_cast<void *>(start) : nullptr;
  return status::success;
}

/// A CPU's threads should each get several long groups, and a GPU's units at least one.
std::uint32_t member::preferred_items(std::uint64_t work_items) const {
  const bool is_cpu = info.type == device_type::cpu;
  return std::clamp<std::uint64_t>(work_items / info.compute_units / (is_cpu ? 4 : 1), 64, is_cpu ? 1024 : 256);
}

} // namespace sheath::runtime::opencl
