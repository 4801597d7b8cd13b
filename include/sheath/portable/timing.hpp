// Points in a stream's work, and the time between them.
// Provides: marker marker_state create_marker destroy_marker record reached marker_progress follow elapsed_ms
#ifndef SHEATH_TIMING_HPP
#define SHEATH_TIMING_HPP

#include "queues.hpp"

#include <optional>
#ifdef __SHEATH__
#include <sheath/timestamp.hpp>
#else
#include <chrono>
#include <memory>
#endif

namespace sheath {
namespace portable {

/// A command that only takes its turn, after `earlier`.
inline sycl::event pass_after(sycl::queue &queue, const sycl::event &earlier) {
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(earlier);
#ifndef __SHEATH__
    group.host_task([] {});
#endif
  });
}

#ifndef __SHEATH__
/// A host task reads the clock when the queue reaches it.
class timestamp {
public:
  explicit timestamp(sycl::queue &queue)
      : passed_(
            queue.submit([&](sycl::handler &group) { group.host_task([time = time_] { *time = clock::now(); }); })) {}

  sycl::event event() const { return passed_; }

  double milliseconds_since(const timestamp &other) const {
    sycl::event::wait({other.passed_, passed_});
    return std::chrono::duration<double, std::milli>(*time_ - *other.time_).count();
  }

private:
  using clock = std::chrono::steady_clock;
  std::shared_ptr<clock::time_point> time_ = std::make_shared<clock::time_point>();
  sycl::event passed_;
};
#endif

struct point {
  sycl::event passed;
  std::optional<timestamp> time;  ///< none if the marker is not timed, or not yet recorded
  unsigned long long capture = 0; ///< if it was recorded in a capture, that one's number
};

class marker_state {
public:
  explicit marker_state(bool is_timed) : is_timed_(is_timed) {}

  point latest() {
    const std::lock_guard<std::mutex> guard(lock_);
    return latest_;
  }

  void move_to(point next) {
    const std::lock_guard<std::mutex> guard(lock_);
    latest_ = std::move(next);
  }

  void record_in(sycl::queue &queue) {
    if (!is_timed_)
      return move_to({pass_after(queue, {}), std::nullopt, 0});
    const timestamp time(queue);
    move_to({time.event(), time, 0});
  }

private:
  bool is_timed_;
  std::mutex lock_;
  point latest_;
};

} // namespace portable

using portable::marker_state;
using marker = marker_state *;

/// Bit 1 of `flags` says that no time is wanted.
inline error_code create_marker(marker *made, unsigned flags = 0) {
  *made = new (std::nothrow) portable::marker_state((flags & 2) == 0);
  return *made == nullptr ? portable::failed(out_of_memory) : success;
}

inline error_code destroy_marker(marker point) {
  delete point;
  return success;
}

/// Puts the marker after the stream's work so far, and does not wait for that.
inline error_code record(marker point, stream queue = nullptr) {
  if (point == nullptr)
    return portable::failed(invalid_handle);
  point->record_in(queue_of(queue));
  return success;
}

/// Waits for the work before the marker.
inline error_code reached(marker point) {
  if (point == nullptr)
    return portable::failed(invalid_handle);
  point->latest().passed.wait();
  return success;
}

inline error_code marker_progress(marker point) {
  if (point == nullptr)
    return portable::failed(invalid_handle);
  const auto state = point->latest().passed.get_info<sycl::info::event::command_execution_status>();
  return state == sycl::info::event_command_status::complete ? success : not_ready;
}

/// The stream's later work waits for the work before the marker. The host does not.
inline error_code follow(stream queue, marker point) {
  if (point == nullptr)
    return portable::failed(invalid_handle);
  portable::pass_after(queue_of(queue), point->latest().passed);
  return success;
}

/// Waits for both markers.
inline error_code elapsed_ms(float *time, marker first, marker second) {
  const auto from = first == nullptr ? std::nullopt : first->latest().time;
  const auto to = second == nullptr ? std::nullopt : second->latest().time;
  if (!from || !to)
    return portable::failed(invalid_handle);
  *time = float(to->milliseconds_since(*from));
  return success;
}

} // namespace sheath

#endif
