#include "core/exit.hpp"

#include "core/deadline.hpp"
#include "core/fault.hpp"
#include "core/scheduler.hpp"
#include "cuda/driver.hpp"
#include "guards/guards.hpp"
#include "opencl/discover.hpp"

namespace sheath::runtime {
namespace {

status drain() {
  SHEATH_TRY(flush_recording());
  const timed_wait limit("the wait for the last commands, at the program's end,");
  for (queue *each = scheduler::first_queue(); each != nullptr; each = each->next)
    scheduler::wait(*each);
  for (queue *each = scheduler::first_queue(); each != nullptr; each = each->next) {
    SHEATH_TRY(scheduler::take_failure(*each));
    if (each->direct != nullptr)
      SHEATH_TRY(each->direct->wait(each->direct->issued));
    if (each->home != nullptr)
      SHEATH_TRY(guards::take_failure(*each->home));
  }
  return status::success;
}

} // namespace

void drain_at_exit() {
  if (has_faulted() || !scheduler::can_drain())
    return;
  const bool is_old_news = cuda::is_loss_reported() || opencl::is_loss_reported();
  if (const status outcome = drain(); outcome != status::success && !is_old_news)
    report_fault({outcome, last_message()});
}

} // namespace sheath::runtime
