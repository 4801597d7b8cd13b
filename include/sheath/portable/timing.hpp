// Points in a stream's work, and the time between them.
// Provides: marker create_marker destroy_marker record reached elapsed_ms
#ifndef SHEATH_TIMING_HPP
#define SHEATH_TIMING_HPP

#include "queues.hpp"

#include <chrono>
#include <optional>

namespace sheath {

using marker = std::optional<std::chrono::steady_clock::time_point> *;

inline error_code create_marker(marker *made) {
  *made = new (std::nothrow) std::remove_pointer_t<marker>;
  return *made == nullptr ? portable::failed(out_of_memory) : success;
}

inline error_code destroy_marker(marker point) {
  delete point;
  return success;
}

/// Succeeds at once, because `record` has already waited.
inline error_code reached(marker point) { return point == nullptr ? portable::failed(invalid_handle) : success; }

/// Waits for the stream's work so far, and notes the time.
inline error_code record(marker point, stream queue = nullptr) {
  queue_of(queue).wait();
  if (point != nullptr)
    *point = std::chrono::steady_clock::now();
  return reached(point);
}

inline error_code elapsed_ms(float *time, marker first, marker second) {
  if (first == nullptr || second == nullptr || !*first || !*second)
    return portable::failed(invalid_handle);
  *time = std::chrono::duration<float, std::milli>(**second - **first).count();
  return success;
}

} // namespace sheath

#endif
