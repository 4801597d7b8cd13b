#include "opencl/stream.hpp"

#include "cpu/execute.hpp"
#include "opencl/commands.hpp"
#include "opencl/log.hpp"

#include <algorithm>

namespace sheath::runtime::opencl {
namespace {

status time_of(void *event, cl_profiling_info which, cl_ulong &time) {
  return ask(driver.event_time, static_cast<cl_event>(event), which, time);
}

} // namespace

status command_queue::issue(const command &work, std::uint64_t &ticket) {
  const bool cannot_profile = work.times != nullptr && (properties_ & CL_QUEUE_PROFILING_ENABLE) == 0;
  return is_host_work(home_, work) || cannot_profile ? add_timed_by_host(work, ticket) : add(work, ticket);
}

status command_queue::add(const command &work, std::uint64_t &ticket) {
  SHEATH_TRY(home_.home.open());
  if (is_filling_up(log_))
    SHEATH_TRY(wait(issued));
  std::unique_lock lock(lock_);
  while (issued - finished >= capacity) {
    lock.unlock();
    SHEATH_TRY(wait(issued - capacity / 2));
    lock.lock();
  }
  const std::uint64_t next = issued + 1;
  const bool is_ordered = (properties_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  held_event first, last;
  SHEATH_TRY(enqueue({home_, handle(), is_ordered, log_, static_cast<std::uint32_t>(next % UINT32_MAX + 1)}, work,
                     first, last));
  if (work.times != nullptr)
    note_times(*work.times, std::move(first), last.get());
  events_[next % capacity] = std::move(last);
  issued = ticket = next;
  return status::success;
}

status command_queue::add_timed_by_host(const command &work, std::uint64_t &ticket) {
  SHEATH_TRY(wait_for_all());
  const std::uint64_t start = now();
  command untimed = work;
  untimed.times = nullptr;
  if (is_host_work(home_, work)) {
    cpu::execute(work, 0, cpu::count_parts(work));
    untimed = {};
  }
  SHEATH_TRY(add(untimed, ticket));
  SHEATH_TRY(wait(ticket));
  if (timing *times = work.times; times != nullptr)
    times->host = {times->host.submit, times->host.start != 0 ? times->host.start : start, now()};
  return status::success;
}

/// Several commands may share one record.
void command_queue::note_times(timing &times, held_event first, cl_event last) {
  if (times.marks[0] == nullptr) {
    times.sent = now();
    times.marks[0] = first.give_up();
    times.measured_by = this;
  }
  if (void *before = std::exchange(times.marks[1], held_event(last).give_up()))
    (void)driver.release_event(static_cast<cl_event>(before));
}

held_event command_queue::event_of(std::uint64_t ticket) {
  const std::scoped_lock lock(lock_);
  return held_event(ticket > finished ? events_[ticket % capacity].get() : nullptr);
}

/// Follows the end of a command on the device. The log can be read only while no kernel may add to it.
status command_queue::conclude(std::uint64_t ticket, bool may_wait, bool &is_concluded) {
  std::unique_lock lock(lock_);
  if (const std::uint64_t newest = issued; ticket < newest && ticket > finished && has_records(log_)) {
    lock.unlock();
    is_concluded = true;
    return may_wait ? wait(newest) : poll(newest, is_concluded);
  }
  is_concluded = true;
  if (ticket <= finished)
    return status::success;
  for (std::uint64_t each = finished + 1; each <= ticket; ++each)
    events_[each % capacity] = {};
  const status outcome = ticket == issued ? drain(log_) : status::success;
  finished = ticket;
  return outcome;
}

status command_queue::wait(std::uint64_t ticket) {
  held_event end = event_of(ticket);
  if (end.get() == nullptr)
    return status::success;
  SHEATH_TRY(home_.home.open());
  if (const cl_int code = driver.wait_for_events(1, end.address()); code != CL_SUCCESS)
    return home_.home.lose(code);
  bool unused = false;
  return conclude(ticket, true, unused);
}

status command_queue::poll(std::uint64_t ticket, bool &is_finished) {
  const held_event end = event_of(ticket);
  is_finished = end.get() == nullptr;
  if (is_finished)
    return status::success;
  cl_int state = CL_QUEUED;
  SHEATH_TRY(home_.home.open());
  SHEATH_TRY(ask(driver.event_info, end.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, state));
  if (state < 0)
    return home_.home.lose(state);
  return state == CL_COMPLETE ? conclude(ticket, false, is_finished) : status::success;
}

status command_queue::follow(stream &other, std::uint64_t ticket) {
  held_event end = static_cast<command_queue &>(other).event_of(ticket);
  if (end.get() == nullptr)
    return status::success;
  const std::scoped_lock lock(lock_);
  return check(driver.barrier(handle(), 1, end.address(), nullptr), "ordering two queues");
}

status command_queue::native_handle(void *&native) {
  const std::scoped_lock lock(lock_);
  native = handle();
  return status::success;
}

status command_queue::use_handle(void *native) {
  auto *const next = static_cast<cl_command_queue>(native);
  cl_command_queue_properties properties = CL_QUEUE_PROFILING_ENABLE;
  if (next != nullptr) {
    SHEATH_TRY(ask(driver.queue_info, next, CL_QUEUE_PROPERTIES, properties));
    SHEATH_TRY(check(driver.retain_queue(next), "adopting a queue"));
  }
  const std::scoped_lock lock(lock_);
  properties_ = properties;
  if (cl_command_queue before = std::exchange(adopted_, next))
    (void)driver.release_queue(before);
  return status::success;
}

/// The device has a clock of its own. The first record that is read ties it to the host's, so all keep their distances.
status command_queue::read_timing(const timing &times, timestamps &read) {
  cl_ulong queued = 0, start = 0, end = 0;
  SHEATH_TRY(time_of(times.marks[0], CL_PROFILING_COMMAND_QUEUED, queued));
  SHEATH_TRY(time_of(times.marks[0], CL_PROFILING_COMMAND_START, start));
  SHEATH_TRY(time_of(times.marks[1], CL_PROFILING_COMMAND_END, end));
  std::uint64_t unset = 0;
  home_.clock_offset.compare_exchange_strong(unset, (times.sent - queued) | 1);
  read.start = std::max<std::uint64_t>(read.submit, std::max(start, queued) + home_.clock_offset);
  read.end = std::max<std::uint64_t>(read.start, end + home_.clock_offset);
  return status::success;
}

/// An instant is a marker, to which some drivers give no start.
status command_queue::milliseconds_between(const timing &first, const timing &second, double &time) {
  const auto instant = [](const timing &of, cl_ulong &read) {
    return time_of(of.marks[0], of.is_instant ? CL_PROFILING_COMMAND_END : CL_PROFILING_COMMAND_START, read);
  };
  cl_ulong from = 0, to = 0;
  SHEATH_TRY(instant(first, from));
  SHEATH_TRY(instant(second, to));
  time = static_cast<double>(static_cast<std::int64_t>(to - from)) / 1e6;
  return status::success;
}

void command_queue::release_marks(timing &times) {
  for (void *event : times.marks)
    (void)driver.release_event(static_cast<cl_event>(event));
}

} // namespace sheath::runtime::opencl
