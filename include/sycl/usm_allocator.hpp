// An allocator for standard containers whose elements kernels can reach.
#pragma once

#include <sycl/usm.hpp>

namespace sycl {

template <class T, usm::alloc Kind, std::size_t Alignment = 0>
class usm_allocator {
  static_assert(Kind == usm::alloc::host || Kind == usm::alloc::shared, "the host must be able to reach the elements");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U>
  struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context &home, const device &on, const property_list & /*properties*/ = {})
      : home_(home), on_(on) {
    if (Kind != usm::alloc::host && detail::inside::state(home)->find(on) == nullptr)
      detail::raise(errc::invalid, "a usm_allocator's device must be one of its context");
  }
  usm_allocator(const queue &on, const property_list & /*properties*/ = {})
      : home_(on.get_context()), on_(on.get_device()) {}
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment> &other) noexcept : home_(other.home_), on_(other.on_) {}

  // A container may still use an allocator that it has moved from, so there is only copying.
  usm_allocator(const usm_allocator &) = default;
  usm_allocator &operator=(const usm_allocator &) = default;

  T *allocate(std::size_t count) {
    T *start = aligned_alloc<T>(Alignment, count, on_, home_, Kind);
    if (start == nullptr && count != 0)
      detail::raise(errc::memory_allocation, "a usm_allocator could not get its memory");
    return start;
  }

  void deallocate(T *start, std::size_t /*count*/) { free(start, home_); }

  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment> &other) const {
    return Kind == OtherKind && Alignment == OtherAlignment && home_ == other.home_ && on_ == other.on_;
  }
  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator!=(const usm_allocator<U, OtherKind, OtherAlignment> &other) const {
    return !(*this == other);
  }

private:
  template <class, usm::alloc, std::size_t>
  friend class usm_allocator;

  context home_;
  device on_;
};

} // namespace sycl
