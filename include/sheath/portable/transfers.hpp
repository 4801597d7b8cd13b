// Copies that need not block, and host memory that kernels can reach.
// Provides: copy_async pin unpin device_pointer address_of size_of
// Provides: copy_kind host_to_host host_to_device device_to_host device_to_device any_direction
#ifndef SHEATH_TRANSFERS_HPP
#define SHEATH_TRANSFERS_HPP

#include "queues.hpp"

#include <cstdint>
#ifdef __SHEATH__
#include <sheath/pin.hpp>
#endif

namespace sheath {

/// SYCL finds the direction of a copy for itself; these remain for code that passes one around.
enum copy_kind { host_to_host, host_to_device, device_to_host, device_to_device, any_direction };

namespace portable {

struct pinned_memory {
  std::uintptr_t start;
  std::size_t bytes;
#ifdef __SHEATH__
  pinned_range range;
#endif
};

/// Guarded by the queues' lock, and like them never destroyed.
inline std::list<pinned_memory> &all_pinned() {
  alignas(std::list<pinned_memory>) static unsigned char storage[sizeof(std::list<pinned_memory>)];
  static auto *const all = new (storage) std::list<pinned_memory>;
  return *all;
}

/// Where kernels see `memory`, or null if it is ordinary host memory that they cannot reach.
inline void *reachable_address(const void *memory) {
  queues &all = all_queues();
  if (sycl::get_pointer_type(memory, all.context) != sycl::usm::alloc::unknown)
    return const_cast<void *>(memory);
  const std::lock_guard<std::mutex> guard(all.lock);
  for (const pinned_memory &each : all_pinned())
    if (const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(memory) - each.start; offset < each.bytes) {
#ifdef __SHEATH__
      if (each.range.device_pointer() != nullptr)
        return static_cast<char *>(each.range.device_pointer()) + offset;
#endif
      if (all.device.is_cpu() || all.device.has(sycl::aspect::usm_system_allocations))
        return const_cast<void *>(memory);
    }
  return nullptr;
}

/// Waits for a copy if one side is ordinary host memory, which the caller may use again at once.
inline void settle(sycl::queue &queue, const void *target, const void *source) {
  if (reachable_address(target) == nullptr || reachable_address(source) == nullptr)
    queue.wait();
}

inline void start_copy(sycl::queue &queue, void *target, const void *source, std::size_t bytes) {
  queue.memcpy(target, source, bytes);
  settle(queue, target, source);
}

} // namespace portable

/// Waits only if one side is ordinary host memory.
inline void copy_async(void *target, const void *source, std::size_t bytes, stream queue = nullptr) {
  portable::start_copy(queue_of(queue), target, source, bytes);
}

/// Locks the caller's memory where it is, so that copies are fast and kernels can reach it.
inline error_code pin(void *memory, std::size_t bytes) {
  portable::queues &all = portable::all_queues();
  const std::lock_guard<std::mutex> guard(all.lock);
  portable::pinned_memory &added = portable::all_pinned().emplace_back();
  added.start = reinterpret_cast<std::uintptr_t>(memory);
  added.bytes = bytes;
#ifdef __SHEATH__
  added.range = pinned_range(all.main, memory, bytes);
#endif
  return success;
}

inline error_code unpin(void *memory) {
  wait_all();
  const std::lock_guard<std::mutex> guard(portable::all_queues().lock);
  std::list<portable::pinned_memory> &all = portable::all_pinned();
  for (auto each = all.begin(); each != all.end(); ++each)
    if (each->start == reinterpret_cast<std::uintptr_t>(memory)) {
      all.erase(each);
      return success;
    }
  return portable::failed(invalid_value);
}

template <class T>
error_code address_of(T **pointer, const volatile void *memory) {
  *pointer = static_cast<T *>(const_cast<void *>(memory));
  return success;
}

template <class T>
error_code size_of(std::size_t *bytes, const T * /*variable*/) {
  *bytes = sizeof(T);
  return success;
}

/// The address at which kernels see pinned memory. A device that cannot reach it is a fault.
template <class T>
error_code device_pointer(T **pointer, const void *memory) {
  void *const address = portable::reachable_address(memory);
  if (address == nullptr && memory != nullptr)
    fail("kernels on this device cannot reach this host memory");
  return address_of(pointer, address);
}

} // namespace sheath

#endif
