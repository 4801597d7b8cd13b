// When commands ran, for queues with profiling.
#include "core/heap.hpp"
#include "core/task.hpp"

namespace sheath::runtime {

status make_timing(timing *&made) noexcept {
  refuse_if_sealed("profiling a command");
  made = new (std::nothrow) timing;
  if (made == nullptr)
    return fail(status::memory_allocation, "no memory to profile a command");
  made->host.submit = now();
  return status::success;
}

timing &make_instant() noexcept {
  timing &made = *make_stored<timing>();
  made.is_instant = true;
  return made;
}

void retain(timing &times) noexcept { ++times.references; }

void release(timing &times) noexcept {
  if (--times.references != 0)
    return;
  if (times.measured_by != nullptr)
    times.measured_by->release_marks(times);
  if (times.is_instant)
    return destroy_stored(&times);
  delete &times;
}

std::uint64_t submit_time(const timing &times) noexcept { return times.host.submit; }

status read_timing(timing &times, timestamps &read) noexcept {
  read = times.host;
  return times.measured_by != nullptr ? times.measured_by->read_timing(times, read) : status::success;
}

status milliseconds_between(timing &first, timing &second, double &time) noexcept {
  if (first.measured_by != nullptr && second.measured_by != nullptr &&
      first.measured_by->family == second.measured_by->family)
    return second.measured_by->milliseconds_between(first, second, time);
  timestamps from{};
  timestamps to{};
  SHEATH_TRY(read_timing(first, from));
  SHEATH_TRY(read_timing(second, to));
  time = static_cast<double>(static_cast<std::int64_t>(to.start - from.start)) / 1e6;
  return status::success;
}

} // namespace sheath::runtime
