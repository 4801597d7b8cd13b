// Streams that the program uses too, through their native handles.
#include "core/deadline.hpp"
#include "core/lanes.hpp"
#include "core/scheduler.hpp"

#include <sheath/native.hpp>

namespace sheath::runtime {

status stream::count_native_work() {
  std::uint64_t ticket = 0;
  return is_lent ? issue(command{}, ticket) : status::success;
}

status stream::wait_for_all() {
  SHEATH_TRY(count_native_work());
  return wait(issued);
}

status native_context(device &of, void *&handle) noexcept { return of.native_context(handle); }

status lend_queue(queue &which, void *&handle) noexcept {
  SHEATH_TRY(flush_recording());
  if (scheduler::running_task().owner != &which) {
    const timed_wait limit("the wait for a queue's host tasks");
    scheduler::wait(which);
  }
  which.direct->is_lent = true;
  for (queue *lane : lanes_of(which))
    if (const std::uint64_t last = lane->direct->issued; last > lane->direct->finished)
      SHEATH_TRY(which.direct->follow(*lane->direct, last));
  return which.direct->native_handle(handle);
}

status borrow_queue(queue &which, void *&handle) noexcept { return which.direct->native_handle(handle); }

status return_queue(queue &which) noexcept {
  std::uint64_t ticket = 0;
  SHEATH_TRY(which.direct->issue(command{}, ticket));
  return which.direct->wait(ticket);
}

status adopt_queue(device &on, void *handle, bool in_order, queue *&opened) noexcept {
  SHEATH_TRY(open_queue(on, in_order, opened));
  status outcome = wait(*opened); // it may have served another queue
  if (outcome == status::success)
    outcome = opened->direct->use_handle(handle);
  if (outcome != status::success)
    close_queue(*opened);
  else
    opened->is_adopted = opened->direct->is_lent = true;
  return outcome;
}

/// Tasks that still hold commands send those to the runtime's own stream, after all that went to the program's.
void close_queue(queue &closed) noexcept {
  if (std::exchange(closed.is_adopted, false)) {
    const timed_wait limit("the wait for a queue's native handle");
    if (const status outcome = closed.direct->wait_for_all(); outcome != status::success)
      scheduler::keep_failure_for_next_wait(outcome);
    (void)closed.direct->use_handle(nullptr);
    closed.direct->is_lent = false;
  }
  scheduler::close(closed);
}

} // namespace sheath::runtime
