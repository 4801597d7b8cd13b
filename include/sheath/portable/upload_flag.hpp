// Says whether a copy that is needed only once has been made.
// Provides: upload_flag
#ifndef SHEATH_UPLOAD_FLAG_HPP
#define SHEATH_UPLOAD_FLAG_HPP

#include <atomic>

namespace sheath {

/// Threads that find it clear at the same time each make the copy, as the original did.
class upload_flag {
public:
  explicit operator bool() const { return is_set_.load(std::memory_order_acquire); }
  upload_flag &operator=(bool value) {
    is_set_.store(value, std::memory_order_release);
    return *this;
  }

private:
  std::atomic<bool> is_set_{false};
};

} // namespace sheath

#endif
