// Deadlines. One thread keeps them all, so a miss is noticed wherever the waiting thread is: in the driver, or in a
// kernel that it helps to run.
#include "core/deadline.hpp"

#include "core/sync.hpp"

#include <sheath/deadline.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

namespace sheath::runtime {
namespace {

constexpr std::uint64_t never = INT64_MAX;
constexpr long most_milliseconds = 86'400'000;

struct watch_list {
  signal came_sooner;
  std::mutex lock;
  watch *first = nullptr;
  std::uint64_t next_look = 0; ///< when the watchdog will wake by itself
  bool has_watchdog = false;
  bool has_default = false; ///< whether the default has been chosen, even as none
  bool is_missed = false;
};

using held_lock = std::unique_lock<std::mutex>;

thread_local unsigned own_deadlines = 0;
thread_local bool handles_miss = false;

watch_list &watches() { return immortal<watch_list>(); }

std::uint64_t as_limit(std::chrono::nanoseconds limit) { return std::clamp<std::int64_t>(limit.count(), 0, never / 2); }

/// The destructors of globals, and the driver's own, would wait for the work that does not end.
void skip_destructors(int exit_status, void * /*unused*/) {
  std::fflush(nullptr);
  std::_Exit(exit_status);
}

/// After a miss, no thread gets past a wait: the program must not go on while the handler ends it.
void stop_if_missed(held_lock &lock) {
  if (!watches().is_missed)
    return;
  lock.unlock();
  if (handles_miss)
    report_fault({status::missed_deadline, "the handler of a missed deadline may not use a device"});
  for (;;)
    pause();
}

[[noreturn]] void report_miss(const watch &late, held_lock &lock) {
  const status code = fail(status::missed_deadline, "%s did not end within its deadline of %g ms", late.what,
                           static_cast<double>(late.limit) / 1e6);
  watches().is_missed = handles_miss = true;
  default_limit = 1; // so that every wait comes to `stop_if_missed`
  lock.unlock();
  on_exit(skip_destructors, nullptr);
  report_fault({code, last_message()});
}

void *watchdog_thread(void *) {
  watch_list &all = watches();
  held_lock lock(all.lock);
  for (;;) {
    stop_if_missed(lock);
    all.next_look = never;
    for (const watch *each = all.first; each != nullptr; each = each->next) {
      if (each->due <= now())
        report_miss(*each, lock);
      all.next_look = std::min(all.next_look, each->due);
    }
    const std::uint64_t due = all.next_look;
    const std::uint32_t seen = all.came_sooner.count();
    lock.unlock();
    all.came_sooner.sleep_until(seen, due);
    lock.lock();
  }
}

status ensure_watchdog(watch_list &all) {
  if (!all.has_watchdog)
    SHEATH_TRY(start_thread("sheath-watchdog", watchdog_thread));
  all.has_watchdog = true;
  return status::success;
}

void begin_watch(watch &added, const char *what, std::uint64_t limit) {
  watch_list &all = watches();
  held_lock lock(all.lock);
  stop_if_missed(lock);
  if (const status started = ensure_watchdog(all); started != status::success) {
    lock.unlock();
    report_fault({started, last_message()});
  }
  added = {what, limit, now() + limit, all.first};
  all.first = &added;
  if (added.due < all.next_look) {
    all.next_look = added.due;
    all.came_sooner.notify();
  }
}

} // namespace

std::atomic<std::uint64_t> default_limit{0};

void end_watch(watch &ended) noexcept {
  held_lock lock(watches().lock);
  stop_if_missed(lock);
  if (ended.due <= now()) // the watchdog may not have had its turn
    report_miss(ended, lock);
  watch **link = &watches().first;
  while (*link != &ended)
    link = &(*link)->next;
  *link = ended.next;
}

void timed_wait::begin(const char *what, std::uint64_t allowance) {
  if (const std::uint64_t limit = default_limit; limit != 0 && (own_deadlines == 0 || handles_miss))
    begin_watch(watched_, what, limit + allowance);
}

status start_watchdog() {
  const std::scoped_lock lock(watches().lock);
  return ensure_watchdog(watches());
}

status read_default_deadline() {
  const std::scoped_lock lock(watches().lock);
  if (watches().has_default)
    return status::success;
  long milliseconds = 0;
  SHEATH_TRY(read_number("SHEATH_DEADLINE_MS", most_milliseconds, milliseconds));
  watches().has_default = true;
  default_limit = as_limit(std::chrono::milliseconds(milliseconds));
  return status::success;
}

} // namespace sheath::runtime

namespace sheath {

void set_default_deadline(std::chrono::nanoseconds limit) noexcept {
  runtime::held_lock lock(runtime::watches().lock);
  runtime::stop_if_missed(lock);
  runtime::watches().has_default = true;
  runtime::default_limit = runtime::as_limit(limit);
}

deadline::deadline(std::chrono::nanoseconds limit, const char *what) noexcept {
  ++runtime::own_deadlines;
  runtime::begin_watch(watched_, what, runtime::as_limit(limit));
}

deadline::~deadline() {
  runtime::end_watch(watched_);
  --runtime::own_deadlines;
}

} // namespace sheath
