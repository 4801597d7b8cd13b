// An in-order queue for each stream.
// Provides: default_queue queue_of wait_all stream create_stream destroy_stream
#ifndef SHEATH_QUEUES_HPP
#define SHEATH_QUEUES_HPP

#include "core.hpp"

#include <atomic>
#include <list>
#include <mutex>

namespace sheath {

/// Null stands for the default queue.
using stream = sycl::queue *;

namespace portable {

struct stream_queue {
  sycl::queue queue;
  bool is_blocking; ///< whether its work is ordered with the default queue's
  int priority;
  void *capture;      ///< the graph that takes its commands for now, or null
  std::size_t number; ///< counts the streams as they are made
#ifdef __SHEATH__
  runtime::event followed_by_default{}, follows_default{}; ///< the newest command of each that the other waits for
#endif
};

struct queues {
  sycl::device device = chosen_device();
  sycl::queue main{device, sycl::property::queue::in_order{}};
  sycl::context context = main.get_context();
  std::atomic<bool> has_streams{false};
  std::mutex lock;
  std::list<stream_queue> streams;
  std::size_t streams_made = 0;
};

/// Never destroyed, so that the destructors of global objects can still free their memory.
inline queues &all_queues() {
  alignas(queues) static unsigned char storage[sizeof(queues)];
  static queues *const only = new (storage) queues;
  return *only;
}

/// Null for the default queue, and for a queue that is no stream. The caller holds the lock.
inline stream_queue *find_stream(stream queue) {
  for (stream_queue &each : all_queues().streams)
    if (&each.queue == queue)
      return &each;
  return nullptr;
}

/// Another thread may need the lock to do what the queue is waiting for.
inline void wait_unlocked(const sycl::queue &queue, std::unique_lock<std::mutex> &guard) {
  sycl::queue kept = queue;
  guard.unlock();
  kept.wait();
  guard.lock();
}

inline void wait_for_streams(bool only_blocking) {
  queues &all = all_queues();
  if (!all.has_streams.load(std::memory_order_acquire))
    return;
  std::unique_lock<std::mutex> guard(all.lock);
  const std::size_t newest = all.streams_made;
  for (auto each = all.streams.begin(); each != all.streams.end() && each->number <= newest;) {
    const std::size_t done = each->number;
    if (each->is_blocking || !only_blocking)
      wait_unlocked(each->queue, guard);
    for (each = all.streams.begin(); each != all.streams.end() && each->number <= done;) // the list may have changed
      ++each;
  }
}

#ifdef __SHEATH__
inline void order_queues(sycl::queue &later, sycl::queue &earlier, runtime::event &followed) {
  using sycl::detail::inside;
  sycl::detail::check(runtime::follow(*inside::state(later)->native, *inside::state(earlier)->native, followed));
}

inline void follow_blocking_streams() {
  queues &all = all_queues();
  if (!all.has_streams.load(std::memory_order_acquire))
    return;
  const std::lock_guard<std::mutex> guard(all.lock);
  for (stream_queue &each : all.streams)
    if (each.is_blocking)
      order_queues(all.main, each.queue, each.followed_by_default);
}

inline void follow_default_queue(stream_queue &later, std::unique_lock<std::mutex> & /*guard*/) {
  order_queues(later.queue, all_queues().main, later.follows_default);
}
#else
// Standard SYCL cannot name a queue's newest command, so the host waits for it.
inline void follow_blocking_streams() { wait_for_streams(true); }
inline void follow_default_queue(stream_queue & /*later*/, std::unique_lock<std::mutex> &guard) {
  wait_unlocked(all_queues().main, guard);
}
#endif

} // namespace portable

/// What is submitted to it next follows the earlier work of every blocking stream.
inline sycl::queue &default_queue() {
  portable::follow_blocking_streams();
  return portable::all_queues().main;
}

/// For a blocking stream, what is submitted next follows the earlier work of the default queue.
inline sycl::queue &queue_of(stream queue) {
  if (queue == nullptr)
    return default_queue();
  portable::queues &all = portable::all_queues();
  std::unique_lock<std::mutex> guard(all.lock);
  portable::stream_queue *const found = portable::find_stream(queue);
  if (found != nullptr && found->capture != nullptr)
    fail("a stream that is being captured was given a wait or a command that a graph cannot hold");
  if (found != nullptr && found->is_blocking)
    portable::follow_default_queue(*found, guard);
  return *queue;
}

inline void wait_all() {
  portable::wait_for_streams(false);
  portable::all_queues().main.wait();
}

/// Bit 0 of `flags` makes the stream independent of the default queue. The priority is only remembered.
inline error_code create_stream(stream *made, unsigned flags = 0, int priority = 0) {
  portable::queues &all = portable::all_queues();
  const std::lock_guard<std::mutex> guard(all.lock);
  all.streams.push_back({sycl::queue(all.context, all.device, sycl::property::queue::in_order{}), (flags & 1) == 0,
                         priority, nullptr, ++all.streams_made});
  all.has_streams.store(true, std::memory_order_release);
  *made = &all.streams.back().queue;
  return success;
}

inline error_code destroy_stream(stream queue) {
  portable::queues &all = portable::all_queues();
  std::unique_lock<std::mutex> guard(all.lock);
  for (auto each = all.streams.begin(); each != all.streams.end(); ++each)
    if (&each->queue == queue) {
      portable::wait_unlocked(*queue, guard);
      all.streams.erase(each);
      return success;
    }
  return portable::failed(invalid_handle);
}

} // namespace sheath

#endif
