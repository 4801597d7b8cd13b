// Pinning a caller's array where it is, so that copies to and from it are fast, and kernels can use it directly.
#pragma once

#include <sycl/queue.hpp>

namespace sheath {

/// Pins a range of host memory for as long as it lives. Ranges may overlap, and may share pages with other objects.
/// The memory must outlive it. Its destructor waits for the device.
class pinned_range {
public:
  pinned_range() = default;

  /// The system may refuse, as it does for read-only memory. Copies then work as before, and `is_pinned` is false.
  pinned_range(const sycl::queue &on, const void *start, std::size_t bytes) : start_(start), bytes_(bytes) {
    runtime::device &target = sycl::detail::inside::state(on)->native_device();
    if (bytes != 0 && runtime::pin(target, start, bytes, for_kernels_) == status_code::success)
      device_ = &target;
  }

  pinned_range(pinned_range &&other) noexcept { swap(other); }
  pinned_range &operator=(pinned_range other) noexcept {
    swap(other);
    return *this;
  }

  ~pinned_range() {
    if (is_pinned())
      sycl::detail::check_or_fault(runtime::unpin(*device_, start_, bytes_));
  }

  bool is_pinned() const { return device_ != nullptr; }

  /// The range's address in kernels, or null if they cannot reach it. On most devices it is the host's address.
  void *device_pointer() const { return for_kernels_; }

private:
  void swap(pinned_range &other) noexcept {
    std::swap(device_, other.device_);
    std::swap(start_, other.start_);
    std::swap(bytes_, other.bytes_);
    std::swap(for_kernels_, other.for_kernels_);
  }

  runtime::device *device_ = nullptr;
  const void *start_ = nullptr;
  std::size_t bytes_ = 0;
  void *for_kernels_ = nullptr;
};

} // namespace sheath
