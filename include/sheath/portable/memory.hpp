// Allocation on the chosen device, with error codes.
// Provides: malloc_device malloc_host malloc_shared free allocate_device allocate_host allocate_shared release
// Provides: device_copy shared_copy byte_at
#ifndef SHEATH_MEMORY_HPP
#define SHEATH_MEMORY_HPP

#include "queues.hpp"
#include "usm_buffer.hpp"

namespace sheath {
namespace portable {

/// Programs rely on 256-byte alignment for their wide loads.
template <class T>
error_code allocate(T *&memory, std::size_t bytes, sycl::usm::alloc kind) {
  const sycl::queue &queue = all_queues().main;
  const bool possible = bytes != 0 && bytes <= std::size_t(-1) / 2;
  memory = possible ? static_cast<T *>(sycl::aligned_alloc(256, bytes, queue, kind)) : nullptr;
  return memory == nullptr && bytes != 0 ? failed(out_of_memory) : success;
}

template <class T>
error_code allocate(USMBuffer<T> &buffer, std::size_t count, sycl::usm::alloc kind) {
  const error_code code =
      portable::allocate(buffer.ptr, count > std::size_t(-1) / sizeof(T) ? -1 : count * sizeof(T), kind);
  buffer.size = code == success ? count : 0;
  return code;
}

template <class T>
USMBuffer<T> copy_of(T &initial, sycl::usm::alloc kind) {
  USMBuffer<T> copy{};
  require(portable::allocate(copy, 1, kind));
  default_queue()
      .memcpy(const_cast<std::remove_cv_t<T> *>(copy.ptr), const_cast<std::remove_cv_t<T> *>(&initial), sizeof(T))
      .wait();
  return copy;
}

} // namespace portable

template <class T>
error_code malloc_device(T **memory, std::size_t bytes) {
  return portable::allocate(*memory, bytes, sycl::usm::alloc::device);
}

template <class T>
error_code malloc_host(T **memory, std::size_t bytes) {
  return portable::allocate(*memory, bytes, sycl::usm::alloc::host);
}

template <class T>
error_code malloc_shared(T **memory, std::size_t bytes) {
  return portable::allocate(*memory, bytes, sycl::usm::alloc::shared);
}

/// Waits first, since work that is still queued may use the memory.
inline error_code free(void *memory) {
  if (memory == nullptr)
    return success;
  wait_all();
  const sycl::context &context = portable::all_queues().context;
  if (sycl::get_pointer_type(memory, context) == sycl::usm::alloc::unknown)
    return portable::failed(invalid_value);
  sycl::free(memory, context);
  return success;
}

template <class T>
error_code allocate_device(USMBuffer<T> &buffer, std::size_t count) {
  return portable::allocate(buffer, count, sycl::usm::alloc::device);
}

template <class T>
error_code allocate_host(USMBuffer<T> &buffer, std::size_t count) {
  return portable::allocate(buffer, count, sycl::usm::alloc::host);
}

template <class T>
error_code allocate_shared(USMBuffer<T> &buffer, std::size_t count) {
  return portable::allocate(buffer, count, sycl::usm::alloc::shared);
}

/// Frees, and leaves the buffer without elements.
template <class T>
error_code release(USMBuffer<T> &buffer) {
  buffer.size = 0;
  return sheath::free(const_cast<std::remove_cv_t<T> *>(buffer.ptr));
}

/// A global variable's place on the device, holding its initial value. It lasts as long as the program.
template <class T>
USMBuffer<T> device_copy(T &initial) {
  return portable::copy_of(initial, sycl::usm::alloc::device);
}

template <class T>
USMBuffer<T> shared_copy(T &initial) {
  return portable::copy_of(initial, sycl::usm::alloc::shared);
}

inline char *byte_at(const volatile void *memory, std::size_t offset) {
  return static_cast<char *>(const_cast<void *>(memory)) + offset;
}

} // namespace sheath

#endif
