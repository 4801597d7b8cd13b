// The commands of a program that captures graphs. Each runs as usual, unless its stream is being captured.
// Provides: captured
#ifndef SHEATH_CAPTURED_HPP
#define SHEATH_CAPTURED_HPP

#include "arrays.hpp"
#include "graphs.hpp"
#include "streams.hpp"
#include "timing.hpp"

namespace sheath::captured {

inline error_code copy_async(void *target, const void *source, std::size_t bytes, stream queue = nullptr) {
  graphs::run_or_capture(queue, graphs::copy_node,
                         [=](sycl::queue &to) { portable::start_copy(to, target, source, bytes); });
  return success;
}

inline error_code send(const arrays::box &wanted, stream queue) {
  if (!wanted.is_valid())
    return portable::failed(invalid_value);
  graphs::run_or_capture(queue, graphs::copy_node, wanted);
  return success;
}

inline error_code copy_box(const arrays::box_copy *wanted, stream queue = nullptr) {
  return captured::send(arrays::box_of(*wanted), queue);
}

inline error_code copy_rows(void *target, std::size_t target_pitch, const void *source, std::size_t source_pitch,
                            std::size_t row_bytes, std::size_t rows, stream queue = nullptr) {
  const arrays::extent size{row_bytes, rows, 1};
  return captured::send(
      {arrays::rows_at(target, target_pitch, size), arrays::rows_at(source, source_pitch, size), size}, queue);
}

inline error_code fill_rows(void *target, std::size_t pitch, int value, std::size_t row_bytes, std::size_t rows,
                            stream queue = nullptr) {
  if (row_bytes > pitch && rows > 1)
    return portable::failed(invalid_value);
  graphs::run_or_capture(queue, graphs::fill_node,
                         [=](sycl::queue &to) { portable::set_rows(to, target, pitch, value, row_bytes, rows); });
  return success;
}

inline error_code fill(void *target, int value, std::size_t bytes, stream queue = nullptr) {
  return captured::fill_rows(target, bytes, value, bytes, 1, queue);
}

inline error_code call_on_host(stream queue, host_function function, void *data) {
  graphs::run_or_capture(queue, graphs::host_node,
                         [=](sycl::queue &to) { portable::start_host_call(to, function, data); });
  return success;
}

/// In a capture it only lets other streams join, unless bit 0 of `flags` asks for a node.
inline error_code record(marker point, stream queue = nullptr, unsigned flags = 0) {
  graphs::capture_status status = graphs::not_capturing;
  unsigned long long number = 0;
  graphs::capture_state(queue, &status, &number);
  if (point == nullptr)
    return portable::failed(invalid_handle);
  if (status == graphs::capturing && (flags & 1) == 0)
    point->move_to({{}, std::nullopt, number});
  else
    graphs::run_or_capture(queue, graphs::record_node, [=](sycl::queue &to) { point->record_in(to); });
  return success;
}

/// A stream that follows a marker of a capture joins that capture.
inline error_code follow(stream queue, marker point) {
  if (point == nullptr)
    return portable::failed(invalid_handle);
  const unsigned long long number = point->latest().capture;
  if (number == 0) {
    graphs::run_or_capture(queue, graphs::follow_node,
                           [=](sycl::queue &to) { portable::pass_after(to, point->latest().passed); });
    return success;
  }
  const std::lock_guard<std::mutex> guard(portable::all_queues().lock);
  portable::stream_queue *const joiner = portable::find_stream(queue);
  for (const portable::stream_queue &each : portable::all_queues().streams) {
    const auto *const open = static_cast<graphs::graph>(each.capture);
    if (open != nullptr && open->capture == number && joiner != nullptr &&
        (joiner->capture == nullptr || joiner->capture == open))
      return joiner->capture = each.capture, success;
  }
  return portable::failed(illegal_state);
}

} // namespace sheath::captured

#endif
