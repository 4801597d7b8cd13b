// Settings and hints that change no result. They are remembered for code that reads them back.
// Provides: set_limit get_limit set_device_flags get_device_flags location pool pool_properties find_pool
// Provides: access_window stream_attribute
#ifndef SHEATH_SETTINGS_HPP
#define SHEATH_SETTINGS_HPP

#include "core.hpp"

#include <atomic>

namespace sheath {
namespace portable {

inline constexpr unsigned limit_count = 7;
inline std::atomic<std::size_t> limits[limit_count] = {{1024}, {1 << 20}, {8 << 20}, {2}, {2048}, {64}, {0}};
inline std::atomic<unsigned> device_flags{8};

} // namespace portable

inline error_code set_limit(unsigned limit, std::size_t value) {
  return limit < portable::limit_count ? (portable::limits[limit] = value, success) : portable::failed(invalid_value);
}

inline error_code get_limit(std::size_t *value, unsigned limit) {
  return limit < portable::limit_count ? (*value = portable::limits[limit], success) : portable::failed(invalid_value);
}

/// Bit 3, for host memory that kernels reach, is always set.
inline error_code set_device_flags(unsigned flags) {
  portable::device_flags = flags | 8;
  return success;
}

inline error_code get_device_flags(unsigned *flags) {
  *flags = portable::device_flags;
  return success;
}

// The descriptions keep the names of the fields that the original code sets.

struct location {
  int type, id;
};

struct pool_properties {
  int allocType, handleTypes;
  sheath::location location;
  std::size_t maxSize;
};

/// All memory comes from the device itself, so there is one pool.
using pool = const pool_properties *;

inline error_code find_pool(pool *found) {
  static const pool_properties only{};
  *found = &only;
  return success;
}

struct access_window {
  void *base_ptr;
  std::size_t num_bytes;
  float hitRatio;
  int hitProp, missProp;
};

union stream_attribute {
  access_window accessPolicyWindow;
  int priority;
};

} // namespace sheath

#endif
