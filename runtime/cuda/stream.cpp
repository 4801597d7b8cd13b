#include "cuda/stream.hpp"

#include "cpu/execute.hpp"
#include "cuda/commands.hpp"

#include <algorithm>

namespace sheath::runtime::cuda {
namespace {

constexpr const char *running = "running earlier commands";

/// After this long, the driver's extra microsecond no longer matters.
constexpr std::uint64_t flag_nanoseconds = 1'000'000;

} // namespace

status gpu_stream::prepare() {
  SHEATH_TRY(home_.enter());
  const std::scoped_lock lock(lock_);
  for (mark &each : marks_)
    SHEATH_TRY(make_event(each));
  has_flag();
  return open_capturing();
}

status gpu_stream::issue(const command &work, std::uint64_t &ticket) {
  SHEATH_TRY(home_.enter());
  if (is_host_work(work)) {
    SHEATH_TRY(run_on_host(work));
    const std::scoped_lock lock(lock_);
    return count_issued(ticket);
  }
  const std::scoped_lock lock(lock_);
  if (work.times != nullptr && work.times->marks[0] == nullptr) { // several commands may share one record
    if (!work.times->is_instant)
      SHEATH_TRY(start_clock());
    work.times->measured_by = this;
    SHEATH_TRY(record_time(work.times->marks[0]));
  }
  SHEATH_TRY(enqueue(home_, native_, work));
  if (work.times != nullptr && !work.times->is_instant)
    SHEATH_TRY(record_time(work.times->marks[1]));
  SHEATH_TRY(count_issued(ticket));
  if (work.times == nullptr && ends_with_its_call(work))
    note_finished(ticket);
  return status::success;
}

status gpu_stream::run_on_host(const command &work) {
  SHEATH_TRY(check(driver.wait_for_stream(native_.load()), running));
  const std::uint64_t start = now();
  cpu::execute(work, 0, cpu::count_parts(work));
  if (work.times != nullptr)
    work.times->host = {work.times->host.submit, start, now()};
  return status::success;
}

status gpu_stream::count_issued(std::uint64_t &ticket) {
  ticket = ++issued;
  if (commands_to_mark_ == 0)
    return status::success;
  --commands_to_mark_;
  return add_mark();
}

status gpu_stream::make_event(mark &unused) {
  return check(unused.event != nullptr ? ok : driver.create_event(&unused.event, event_without_timing),
               "making an event");
}

status gpu_stream::add_mark() {
  mark &oldest = marks_[marks_made_ % mark_count];
  SHEATH_TRY(make_event(oldest));
  SHEATH_TRY(check(driver.record_event(oldest.event, native_.load()), "recording an event"));
  oldest.ticket = issued;
  ++marks_made_;
  return status::success;
}

/// The first mark at or after a command. If another thread reuses it meanwhile, it only moves later.
status gpu_stream::mark_for(std::uint64_t ticket, mark &found) {
  const std::scoped_lock lock(lock_);
  if (ticket != issued)
    commands_to_mark_ = mark_count;
  if (marks_made_ == 0 || marks_[(marks_made_ - 1) % mark_count].ticket < ticket) {
    SHEATH_TRY(home_.enter());
    SHEATH_TRY(add_mark());
  }
  std::size_t index = marks_made_ - std::min(marks_made_, mark_count);
  while (marks_[index % mark_count].ticket < ticket)
    ++index;
  found = marks_[index % mark_count];
  return status::success;
}

void gpu_stream::note_finished(std::uint64_t ticket) {
  std::uint64_t known = finished.load();
  while (known < ticket && !finished.compare_exchange_weak(known, ticket)) {
  }
}

bool gpu_stream::has_flag() {
  can_flag_ = can_flag_ && !home_.needs_driver_waits;
  if (can_flag_ && flag_ == nullptr) {
    can_flag_ = driver.allocate_host(reinterpret_cast<void **>(&flag_), sizeof *flag_, portable_and_mapped) == ok;
    if (can_flag_)
      *flag_ = 0;
  }
  return can_flag_;
}

/// Watching a word that the device writes is sooner than asking the driver. A device that has failed never writes it.
bool gpu_stream::sees_end() {
  std::unique_lock lock(lock_);
  const std::uint32_t wanted = ++flags_asked_;
  can_flag_ = has_flag() && driver.write_value(native_.load(), flag_, wanted, 0) == ok;
  if (!can_flag_)
    return false;
  lock.unlock();

  const std::uint64_t give_up = now() + flag_nanoseconds;
  while (static_cast<std::int32_t>(std::atomic_ref(*flag_).load(std::memory_order_acquire) - wanted) < 0)
    if (now() > give_up)
      return false;
  return true;
}

status gpu_stream::wait(std::uint64_t ticket) {
  if (ticket <= finished)
    return status::success;
  SHEATH_TRY(home_.enter());
  mark after{ticket, nullptr};
  if (ticket != issued)
    SHEATH_TRY(mark_for(ticket, after));
  if (after.event != nullptr)
    SHEATH_TRY(check_unless_gone(driver.wait_for_event(after.event), running));
  else if (!sees_end())
    SHEATH_TRY(check_unless_gone(driver.wait_for_stream(native_.load()), running));
  note_finished(after.ticket);
  return status::success;
}

status gpu_stream::poll(std::uint64_t ticket, bool &is_finished) {
  is_finished = ticket <= finished;
  if (is_finished)
    return status::success;
  mark after;
  SHEATH_TRY(home_.enter());
  SHEATH_TRY(mark_for(ticket, after));
  const result code = driver.query_event(after.event);
  if (code == not_ready)
    return status::success;
  SHEATH_TRY(check(code, running));
  note_finished(after.ticket);
  is_finished = true;
  return status::success;
}

status gpu_stream::follow(stream &other, std::uint64_t ticket) {
  mark after;
  SHEATH_TRY(static_cast<gpu_stream &>(other).mark_for(ticket, after));
  SHEATH_TRY(home_.enter());
  return check(driver.follow_event(native_.load(), after.event, 0), "ordering two queues");
}

status gpu_stream::native_handle(void *&lent) {
  lent = native_;
  return home_.enter(); // a library that is called next finds the device's context
}

status gpu_stream::use_handle(void *adopted) {
  const std::scoped_lock lock(lock_);
  native_ = adopted != nullptr ? adopted : own_;
  return status::success;
}

status gpu_stream::record_time(handle &event) {
  if (event == nullptr)
    SHEATH_TRY(check(driver.create_event(&event, 0), "making an event"));
  return check(driver.record_event(event, native_.load()), "recording an event");
}

/// The driver gives only differences of time, so one event is tied to the host's clock.
status gpu_stream::start_clock() {
  if (clock_time_ != 0)
    return status::success;
  SHEATH_TRY(record_time(clock_event_));
  SHEATH_TRY(check(driver.wait_for_event(clock_event_), running));
  clock_time_ = now();
  return status::success;
}

status gpu_stream::read_timing(const timing &times, timestamps &read) {
  float before = 0;
  float during = 0;
  SHEATH_TRY(home_.enter());
  SHEATH_TRY(check(driver.elapsed(&before, clock_event_, times.marks[0]), "reading a time"));
  SHEATH_TRY(check(driver.elapsed(&during, times.marks[0], times.marks[1]), "reading a time"));
  read.start = std::max(read.submit, clock_time_ + static_cast<std::uint64_t>(before * 1e6));
  read.end = read.start + static_cast<std::uint64_t>(during * 1e6);
  return status::success;
}

status gpu_stream::milliseconds_between(const timing &first, const timing &second, double &time) {
  float between = 0;
  SHEATH_TRY(home_.enter());
  SHEATH_TRY(check(driver.elapsed(&between, first.marks[0], second.marks[0]), "reading a time"));
  time = between;
  return status::success;
}

void gpu_stream::release_marks(timing &times) {
  for (handle event : times.marks)
    if (event != nullptr)
      (void)driver.destroy_event(event);
}

} // namespace sheath::runtime::cuda
