// Unified shared memory: allocating, freeing, and asking about a pointer.
#pragma once

#include <sycl/queue.hpp>

namespace sycl {

namespace usm {
/// The first three values are those of `sheath::runtime::memory_kind`.
enum class alloc { host, device, shared, unknown };
} // namespace usm

namespace detail {

/// Null if the memory cannot be had, as the specification asks.
inline void *allocate(std::size_t alignment, std::size_t count, std::size_t size, const device &on, const context &home,
                      usm::alloc kind) {
  const context_state &members = *inside::state(home);
  const device *owner = kind == usm::alloc::host ? members.devices.data() : members.find(on);
  if (owner == nullptr)
    raise(errc::invalid, "memory was requested for a device that is not one of its context");
  runtime::allocation request{nullptr, 0, static_cast<runtime::memory_kind>(kind), inside::state(*owner), &members};
  if (kind == usm::alloc::unknown || count == 0 || __builtin_mul_overflow(count, size, &request.bytes))
    return nullptr;
  return runtime::allocate(request, alignment) == sheath::status_code::success ? request.start : nullptr;
}

template <class T>
struct element_layout {
  static constexpr std::size_t size = sizeof(T), alignment = alignof(T);
};
template <>
struct element_layout<void> {
  static constexpr std::size_t size = 1, alignment = 0;
};

inline bool find_allocation(const void *inside_of, const context &home, runtime::allocation &found) {
  return runtime::find_allocation(inside_of, found) && found.context == inside::state(home).get();
}

} // namespace detail

// Without a type these count bytes and return `void *`. With one they count elements.

template <class T = void>
T *aligned_alloc(std::size_t alignment, std::size_t count, const device &on, const context &home, usm::alloc kind,
                 const property_list & /*properties*/ = {}) {
  using layout = detail::element_layout<T>;
  const bool too_weak = alignment < layout::alignment && (alignment & (alignment - 1)) == 0;
  return static_cast<T *>(
      detail::allocate(too_weak ? layout::alignment : alignment, count, layout::size, on, home, kind));
}

template <class T = void>
T *aligned_alloc(std::size_t alignment, std::size_t count, const queue &on, usm::alloc kind,
                 const property_list & = {}) {
  return aligned_alloc<T>(alignment, count, on.get_device(), on.get_context(), kind);
}

template <class T = void>
T *malloc(std::size_t count, const device &on, const context &home, usm::alloc kind, const property_list & = {}) {
  return aligned_alloc<T>(0, count, on, home, kind);
}

template <class T = void>
T *malloc(std::size_t count, const queue &on, usm::alloc kind, const property_list & = {}) {
  return aligned_alloc<T>(0, count, on, kind);
}

#define SHEATH_USM_FORMS(kind, device_expression, ...)                                                                 \
  template <class T = void>                                                                                            \
  T *aligned_alloc_##kind(std::size_t alignment, std::size_t count, __VA_ARGS__, const property_list & = {}) {         \
    return aligned_alloc<T>(alignment, count, device_expression, home, usm::alloc::kind);                              \
  }                                                                                                                    \
  template <class T = void>                                                                                            \
  T *malloc_##kind(std::size_t count, __VA_ARGS__, const property_list & = {}) {                                       \
    return aligned_alloc<T>(0, count, device_expression, home, usm::alloc::kind);                                      \
  }                                                                                                                    \
  template <class T = void>                                                                                            \
  T *aligned_alloc_##kind(std::size_t alignment, std::size_t count, const queue &on, const property_list & = {}) {     \
    return aligned_alloc<T>(alignment, count, on, usm::alloc::kind);                                                   \
  }                                                                                                                    \
  template <class T = void>                                                                                            \
  T *malloc_##kind(std::size_t count, const queue &on, const property_list & = {}) {                                   \
    return aligned_alloc<T>(0, count, on, usm::alloc::kind);                                                           \
  }
SHEATH_USM_FORMS(device, on, const device &on, const context &home)
SHEATH_USM_FORMS(shared, on, const device &on, const context &home)
SHEATH_USM_FORMS(host, home.get_devices().front(), const context &home)
#undef SHEATH_USM_FORMS

inline void free(void *start, const context & /*home*/, detail::source_place where = detail::source_place::here()) {
  if (start != nullptr)
    detail::check(detail::runtime::deallocate(start, where, detail::has_guards));
}

inline void free(void *start, const queue &on, detail::source_place where = detail::source_place::here()) {
  free(start, on.get_context(), where);
}

inline usm::alloc get_pointer_type(const void *pointer, const context &home) {
  detail::runtime::allocation found{};
  return detail::find_allocation(pointer, home, found) ? static_cast<usm::alloc>(found.kind) : usm::alloc::unknown;
}

inline device get_pointer_device(const void *pointer, const context &home) {
  detail::runtime::allocation found{};
  if (!detail::find_allocation(pointer, home, found))
    detail::raise(errc::invalid, "the pointer is not into a USM allocation of this context");
  return detail::inside::make<device>(found.home);
}

} // namespace sycl
