// The graph of commands that run on the host's threads: all of the CPU's, host tasks, and whatever waits for those.
#pragma once

#include "core/task.hpp"

namespace sheath::runtime::scheduler {

/// Gives a closed queue of this device that has nothing left to do, or else a new one.
status open(device &on, bool in_order, queue *&opened);
void close(queue &closed);

/// Starts the threads that tasks may need once no more can be started.
status start_spare_threads();

/// The owner of tasks that belong to no queue of the program.
queue &internal_queue();

/// The newest of all queues. `next` leads to the others.
queue *first_queue();
/// Whether this thread could wait for all tasks: none of them is its own, and no gate may hold them for ever.
bool can_drain();

/// Adds a task. Every event of `after` is a scheduled one.
status add(queue &to, const command &work, const dependencies &after, event &added);

/// Ends tasks that were given to their commands' `hand_over`, all at once. A failure has this thread's message.
void take_back(std::span<task *const> handed_over, status outcome);

/// What could still make something happen.
struct standstill {
  std::uint64_t changes = 0; ///< grows as tasks come and go
  unsigned waiting_threads = 0;
  unsigned handed_over = 0;
  unsigned host_tasks = 0; ///< that have started
  bool is_busy = false;    ///< any other task can run

  bool operator==(const standstill &) const = default;
};
standstill observe();

/// These take part in the work that they wait for, and in no other.
void wait(event scheduled);
void wait(queue &on);
/// Waits until nothing holds a gate back but itself.
void wait_until_started(event gate);
void finish_gate(event gate);

/// Also asks for the task to be run, if it is deferred.
progress poll(event scheduled);
/// As `runtime::list_waits`, for a scheduled event.
std::size_t list_waits(event scheduled, std::span<event> found);
event running_task();
/// The queue's newest task, or an event that has finished.
event last_task(queue &of);

/// Makes the next wait of any queue fail, with this thread's message.
void keep_failure_for_next_wait(status code);
/// Returns the queue's kept failure, once.
status take_failure(queue &of);

/// Tasks are numbered from 1 in the order of their submission.
std::uint64_t last_serial();
bool finished_up_to(std::uint64_t serial);

/// Whether a task runs only once somebody waits for it.
bool defers();

} // namespace sheath::runtime::scheduler
