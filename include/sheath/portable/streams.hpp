// Questions about streams, and functions of the host that run in a stream's order.
// Provides: thread_stream stream_flags stream_priority priority_range stream_progress
// Provides: host_function stream_callback call_on_host add_callback
#ifndef SHEATH_STREAMS_HPP
#define SHEATH_STREAMS_HPP

#include "queues.hpp"

#include <algorithm>

namespace sheath {

using host_function = void (*)(void *);
using stream_callback = void (*)(stream, error_code, void *);

namespace portable {

inline constexpr int highest_priority = -5;

inline void start_host_call(sycl::queue &queue, host_function function, void *data) {
  queue.submit([&](sycl::handler &group) { group.host_task([=] { function(data); }); });
}

} // namespace portable

/// A blocking stream that belongs to the calling thread.
inline stream thread_stream() {
  struct owner {
    stream own = nullptr;
    owner() { create_stream(&own); }
    ~owner() { destroy_stream(own); }
  };
  static thread_local const owner this_thread;
  return this_thread.own;
}

inline error_code stream_flags(stream queue, unsigned *flags) {
  const std::lock_guard<std::mutex> guard(portable::all_queues().lock);
  const portable::stream_queue *const found = portable::find_stream(queue);
  *flags = found == nullptr || found->is_blocking ? 0 : 1;
  return success;
}

inline error_code stream_priority(stream queue, int *priority) {
  const std::lock_guard<std::mutex> guard(portable::all_queues().lock);
  const portable::stream_queue *const found = portable::find_stream(queue);
  *priority = found == nullptr ? 0 : std::clamp(found->priority, portable::highest_priority, 0);
  return success;
}

inline error_code priority_range(int *lowest, int *highest) {
  if (lowest != nullptr)
    *lowest = 0;
  if (highest != nullptr)
    *highest = portable::highest_priority;
  return success;
}

/// Whether the stream has finished its work. Standard SYCL cannot ask that of a queue, so there this waits.
inline error_code stream_progress(stream queue) {
#ifdef __SHEATH__
  sycl::queue &asked = queue != nullptr ? *queue : default_queue();
  runtime::progress state{};
  sycl::detail::check(runtime::poll(*sycl::detail::inside::state(asked)->native, state));
  return state == runtime::progress::complete ? success : not_ready;
#else
#ifdef SYCL_EXT_ONEAPI_QUEUE_EMPTY
  if (queue != nullptr)
    return queue->ext_oneapi_empty() ? success : not_ready;
#endif
  queue_of(queue).wait();
  return success;
#endif
}

/// The function runs on another thread, after the stream's earlier work and before its later work.
inline error_code call_on_host(stream queue, host_function function, void *data) {
  portable::start_host_call(queue_of(queue), function, data);
  return success;
}

inline error_code add_callback(stream queue, stream_callback function, void *data) {
  queue_of(queue).submit([&](sycl::handler &group) { group.host_task([=] { function(queue, success, data); }); });
  return success;
}

} // namespace sheath

#endif
