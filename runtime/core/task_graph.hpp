// The scheduler's state, and the threads that run its tasks. Each function needs the state's lock to be held.
#pragma once

#include "core/sync.hpp"
#include "core/task.hpp"

namespace sheath::runtime::scheduler {

using held_lock = std::unique_lock<short_mutex>;
using ready_list = task_list<&task::in_ready>;

struct graph {
  short_mutex lock;
  std::uint64_t serial = 0;
  std::size_t slots_used = 0;
  task *free_slots = nullptr;
  queue internal;
  queue *queues = &internal;

  ready_list computing; ///< shared among the workers and the waiting threads
  ready_list blocking;  ///< each takes a thread of its own, because it may wait for anything
  unsigned workers = 0;
  int spare_blocking_threads = 0; ///< negative while tasks wait for one
  unsigned closed_gates = 0;
  unsigned sleepers = 0; ///< threads that wait, and have seen all that has finished
  bool configured = false;
  bool deferred = false;

  std::atomic<bool> can_compute{false};
  signal compute_posted;
  signal blocking_posted;
  signal progressed;
};

extern constinit graph state;

/// A task without obstacles is given to whatever runs its kind.
void remove_obstacle(task &from);

void finish(task &done);
/// Keeps a failure for the next wait of the task's queue, and of its followers' queues.
void finish(task &done, status outcome);

/// Marks a task, and all that it waits for.
void need(task &wanted);
void need_all(queue &of);

/// Runs parts of a task, without the lock, until none is left.
void compute(task &shared, held_lock &lock);

status start_workers(unsigned threads);

} // namespace sheath::runtime::scheduler
