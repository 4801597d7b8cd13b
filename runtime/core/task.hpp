// Queues, and the commands that they hold while these cannot go straight to a device.
#pragma once

#include "core/device.hpp"
#include "core/shares.hpp"
#include "guards/guards.hpp"

namespace sheath::runtime {

struct list_links {
  task *previous = nullptr;
  task *next = nullptr;
};

/// Says that `later` waits for `earlier`. It belongs to `later`, and is on the list of `earlier`.
struct edge {
  task *earlier; ///< null once that has finished
  task *later;
  edge *next;
};

/// A slot of the scheduler's pool. The scheduler's lock guards all but the atomics.
struct task {
  std::atomic<std::uint64_t> serial{0}; ///< 0 while the slot is free
  queue *owner = nullptr;
  command work{};
  list_links in_queue{};
  list_links in_ready{};
  task *next_visited = nullptr; ///< for the free list, and for walks of the graph

  edge waits_for[dependencies::capacity + 1]{}; ///< one more for the queue's order
  unsigned edge_count = 0;
  edge *followers = nullptr;
  unsigned obstacles = 0; ///< unfinished dependencies, and one more while it is deferred
  bool needed = false;    ///< somebody waits for it
  bool listed = false;    ///< it is on a ready list
  bool started = false;

  unsigned helpers = 0; ///< threads that are running parts of it
  std::uint64_t parts = 0;
  shares division;
  alignas(payload_alignment) unsigned char payload[guards::max_guarded_payload];
};

/// A list that allocates nothing, because its links are in the tasks.
template <list_links task::*Links>
struct task_list {
  task *first = nullptr;
  task *last = nullptr;

  void push_back(task &added) {
    added.*Links = {last, nullptr};
    (last != nullptr ? (last->*Links).next : first) = &added;
    last = &added;
  }

  void erase(task &removed) {
    const auto [previous, next] = removed.*Links;
    (previous != nullptr ? (previous->*Links).next : first) = next;
    (next != nullptr ? (next->*Links).previous : last) = previous;
  }
};

/// Queues are reused and never freed, which keeps every event valid.
struct queue {
  device *home = nullptr;
  stream *direct = nullptr; ///< null on the CPU
  bool in_order = false;
  bool open = false;
  bool is_adopted = false; ///< its stream uses a handle of the program's
  queue *next = nullptr;   ///< among all queues

  queue *lanes[3] = {}; ///< see core/lanes.hpp
  std::atomic<unsigned> lane_count{0};
  std::atomic<unsigned> turns{0};

  task_list<&task::in_queue> tasks{};
  std::atomic<unsigned> task_count{0};

  /// The first failure of a task, kept for the next wait.
  std::atomic<status> failure{status::success};
  char failure_message[max_message] = {};
};

inline bool has_finished(event which) {
  if (which.scheduled != nullptr)
    return which.scheduled->serial.load(std::memory_order_acquire) != which.serial;
  return which.owner == nullptr || which.serial <= which.owner->direct->finished.load(std::memory_order_acquire);
}

} // namespace sheath::runtime
