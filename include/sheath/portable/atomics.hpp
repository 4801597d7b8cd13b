// Relaxed atomics on plain pointers. Each operation returns the old value.
// Provides: atomic compare_and_swap increment_below decrement_below
#ifndef SHEATH_ATOMICS_HPP
#define SHEATH_ATOMICS_HPP

#include "core.hpp"

#include <cstdint>
#include <type_traits>

#if defined(__SHEATH__) && defined(__SYCL_DEVICE_ONLY__)
#define SHEATH_NATIVE_ATOMICS
#endif

namespace sheath {

namespace portable {

template <class T, sycl::memory_scope Scope>
using relaxed = sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope>;

/// For 16-bit integers and reals, which SYCL's atomics do not take.
template <class T, sycl::memory_scope Scope>
struct narrow_atomic {
  T &object;

  bool compare_exchange_strong(T &expected, T desired) const {
    const auto wanted = sycl::bit_cast<unsigned short>(expected);
    const unsigned short found = exchange_if(wanted, sycl::bit_cast<unsigned short>(desired));
    expected = sycl::bit_cast<T>(found);
    return found == wanted;
  }

  T fetch_add(T addend) const {
#ifdef SHEATH_NATIVE_ATOMICS
    if constexpr (T::digits == 11)
      return sycl::bit_cast<T>(__atomic_fetch_add(reinterpret_cast<_Float16 *>(&object),
                                                  sycl::bit_cast<_Float16>(addend), __ATOMIC_RELAXED));
#endif
    T old = sycl::bit_cast<T>(exchange_if(0, 0));
    while (!compare_exchange_strong(old, old + addend)) {
    }
    return old;
  }

private:
  unsigned short exchange_if(unsigned short wanted, unsigned short desired) const {
#ifdef SHEATH_NATIVE_ATOMICS
    __atomic_compare_exchange_n(reinterpret_cast<unsigned short *>(&object), &wanted, desired, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return wanted;
#else
    const unsigned skew = reinterpret_cast<std::uintptr_t>(&object) % 4;
    const relaxed<unsigned, Scope> word(*reinterpret_cast<unsigned *>(reinterpret_cast<char *>(&object) - skew));
    for (unsigned old = word.load();;) {
      const auto found = static_cast<unsigned short>(old >> 8 * skew);
      if (found != wanted || word.compare_exchange_strong(old, old ^ unsigned(wanted ^ desired) << 8 * skew))
        return found;
    }
#endif
  }
};

template <class T, sycl::memory_scope Scope>
using scalar_atomic = std::conditional_t<sizeof(T) == 2, narrow_atomic<T, Scope>, relaxed<T, Scope>>;

/// For two or four reals, each of which is updated atomically by itself.
template <class T, sycl::memory_scope Scope>
struct vector_atomic {
  T &object;

  T fetch_add(T addend) const {
    using part = scalar_atomic<decltype(addend.x), Scope>;
    addend.x = part{object.x}.fetch_add(addend.x);
    addend.y = part{object.y}.fetch_add(addend.y);
    if constexpr (sizeof(T) == 4 * sizeof(addend.x)) {
      addend.z = part{object.z}.fetch_add(addend.z);
      addend.w = part{object.w}.fetch_add(addend.w);
    }
    return addend;
  }
};

} // namespace portable

template <sycl::memory_scope Scope = sycl::memory_scope::device, class Pointee>
auto atomic(Pointee *address) {
  using type = std::remove_cv_t<Pointee>;
  if constexpr (std::is_class_v<type> && sizeof(type) > 2)
    return portable::vector_atomic<type, Scope>{*address};
  else
    return portable::scalar_atomic<type, Scope>{*const_cast<type *>(address)};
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
#ifdef SHEATH_NATIVE_ATOMICS
  if constexpr (Scope != sycl::memory_scope::work_group)
    return __scoped_atomic_fetch_uinc(address, last, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);
#endif
  unsigned old = atomic<Scope>(address).load();
  while (!atomic<Scope>(address).compare_exchange_strong(old, old >= last ? 0 : old + 1)) {
  }
  return old;
}

/// Counts down to 0, and then starts again from `last`.
template <sycl::memory_scope Scope = sycl::memory_scope::device>
unsigned decrement_below(unsigned *address, unsigned last) {
#ifdef SHEATH_NATIVE_ATOMICS
  if constexpr (Scope != sycl::memory_scope::work_group)
    return __scoped_atomic_fetch_udec(address, last, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);
#endif
  unsigned old = atomic<Scope>(address).load();
  while (!atomic<Scope>(address).compare_exchange_strong(old, old == 0 || old > last ? last : old - 1)) {
  }
  return old;
}

} // namespace sheath

#undef SHEATH_NATIVE_ATOMICS

#endif
