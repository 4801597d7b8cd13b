// Relaxed atomics on plain pointers. Each operation returns the old value.
// Provides: atomic compare_and_swap increment_below decrement_below
#ifndef SHEATH_ATOMICS_HPP
#define SHEATH_ATOMICS_HPP

#include "core.hpp"

#include <type_traits>

namespace sheath {

template <sycl::memory_scope Scope = sycl::memory_scope::device, class T>
sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope> atomic(T *address) {
  return sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope>(*address);
}

template <sycl::memory_scope Scope = sycl::memory_scope::device, class T>
T compare_and_swap(T *address, std::common_type_t<T> expected, std::common_type_t<T> desired) {
  atomic<Scope>(address).compare_exchange_strong(expected, desired);
  return expected;
}

/// Counts up to `last`, and then starts again from 0.
template <sycl::memory_scope Scope = sycl::memory_scope::device>
unsigned increment_below(unsigned *address, unsigned last) {
  if (last == ~0U)
    return atomic<Scope>(address).fetch_add(1U);
  unsigned old = atomic<Scope>(address).load();
  while (!atomic<Scope>(address).compare_exchange_strong(old, old >= last ? 0 : old + 1)) {
  }
  return old;
}

/// Counts down to 0, and then starts again from `last`.
template <sycl::memory_scope Scope = sycl::memory_scope::device>
unsigned decrement_below(unsigned *address, unsigned last) {
  unsigned old = atomic<Scope>(address).load();
  while (!atomic<Scope>(address).compare_exchange_strong(old, old == 0 || old > last ? last : old - 1)) {
  }
  return old;
}

} // namespace sheath

#endif
