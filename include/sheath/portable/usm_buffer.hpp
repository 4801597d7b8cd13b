// A typed pointer with its extent.
// Provides: USMBuffer device_buffer host_buffer shared_buffer elements_in on_failure
#ifndef SHEATH_USM_BUFFER_HPP
#define SHEATH_USM_BUFFER_HPP

#include "core.hpp"

namespace sheath {

/// Like a pointer, it does not own the memory, and may be copied into a kernel.
template <class T>
struct USMBuffer {
  T *ptr;
  std::size_t size; ///< in elements
};

/// The elements that hold `bytes`.
template <class T>
constexpr std::size_t elements_in(std::size_t bytes) {
  return bytes / sizeof(T) + (bytes % sizeof(T) == 0 ? 0 : 1);
}

/// What a failed allocation does: reach the fault handler, or give an empty buffer for the caller to test.
enum class on_failure { fault, empty };

namespace portable {

template <class T>
USMBuffer<T> checked(T *memory, std::size_t count, on_failure policy) {
  if (memory == nullptr && count != 0 && policy == on_failure::fault)
    require(out_of_memory);
  return {memory, memory == nullptr ? 0 : count};
}

} // namespace portable

template <class T>
USMBuffer<T> device_buffer(std::size_t count, const sycl::queue &queue, on_failure policy = on_failure::fault) {
  return portable::checked(sycl::malloc_device<T>(count, queue), count, policy);
}

template <class T>
USMBuffer<T> host_buffer(std::size_t count, const sycl::queue &queue, on_failure policy = on_failure::fault) {
  return portable::checked(sycl::malloc_host<T>(count, queue), count, policy);
}

template <class T>
USMBuffer<T> shared_buffer(std::size_t count, const sycl::queue &queue, on_failure policy = on_failure::fault) {
  return portable::checked(sycl::malloc_shared<T>(count, queue), count, policy);
}

} // namespace sheath

#endif
