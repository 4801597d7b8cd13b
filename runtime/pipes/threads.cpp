// Passing an element between two cores costs as much as passing fifty on one. So the first thread always runs fibres,
// and the others join in only while the fibres' turns are long.
#include "pipes/threads.hpp"

#include "core/processor.hpp"
#include "core/sync.hpp"
#include "pipes/deadlock.hpp"
#include "pipes/fibres.hpp"

#include <sheath/pipe_runtime.hpp>

#include <algorithm>
#include <chrono>
#include <condition_variable>

namespace sheath::runtime::pipes {
namespace {

constexpr unsigned most_threads = 16;

// In nanoseconds.
constexpr std::uint64_t short_turn = 1'500;
constexpr std::uint64_t look_interval = 1'000; ///< a look takes the ends' cache lines away from their kernels
constexpr std::uint64_t spin_time = 50'000;
constexpr std::uint64_t shortest_nap = 1'000'000;
constexpr std::uint64_t longest_helper_nap = 8'000'000;
constexpr std::uint64_t longest_nap = 128'000'000;
constexpr std::uint64_t for_ever = 0;

struct crew {
  std::mutex lock;
  std::condition_variable first_called;
  std::condition_variable helpers_called;
  std::atomic<std::uint64_t> arrivals{0}; ///< of fibres
  std::atomic<std::uint64_t> calls{0};    ///< for the first thread: arrivals, and helpers that leave
  std::atomic<unsigned> working{0};
  std::atomic<unsigned> threads{0};
};

void nap(std::condition_variable &called, const std::atomic<std::uint64_t> &count, std::uint64_t seen,
         std::uint64_t nanoseconds) {
  std::unique_lock lock(immortal<crew>().lock);
  const auto is_called = [&] { return count != seen; };
  if (nanoseconds == for_ever)
    called.wait(lock, is_called);
  else
    called.wait_for(lock, std::chrono::nanoseconds(nanoseconds), is_called);
}

void call(std::condition_variable &called, std::atomic<std::uint64_t> &count) {
  {
    const std::scoped_lock lock(immortal<crew>().lock);
    ++count;
  }
  called.notify_all();
}

/// Runs fibres until none has been ready for a while, and then returns true; or until `goes_on`, which is given the
/// turns and the time of the last stretch, says no.
template <class Judge>
bool work(unsigned stretch, Judge goes_on) {
  std::atomic<unsigned> &working = immortal<crew>().working;
  ++working;
  bool is_idle = false;
  for (std::uint64_t began = now(), last_turn = began; !is_idle;) {
    const unsigned turns = run_turns(stretch);
    std::uint64_t ended = now();
    if (turns != 0 && !goes_on(turns, ended - began))
      break;
    for (; turns == 0 && ended - began < look_interval; ended = now())
      pause_in_spin();
    last_turn = turns != 0 ? ended : last_turn;
    is_idle = ended - last_turn > spin_time;
    began = ended;
  }
  --working;
  return is_idle;
}

/// A thread starts with its maker's mode of rounding, which a kernel that ends would put back under the others.
void round_as_ieee() { set_float_control(ieee_control); }

void *first_thread(void *) {
  round_as_ieee();
  crew &all = immortal<crew>();
  deadlock_watch watch;
  for (std::uint64_t length = shortest_nap;;) {
    const std::uint64_t seen = all.calls;
    std::uint64_t worked = 0;
    const bool is_idle = work(1024, [&](unsigned, std::uint64_t time) { return (worked += time) < 16 * shortest_nap; });
    if (!is_idle || (worked == 0 && all.working == 0))
      watch.look();
    length = worked != 0 || all.working != 0 ? shortest_nap : std::min(2 * length, longest_nap);
    if (is_idle)
      nap(all.first_called, all.calls, seen, all_fibres().empty() ? for_ever : length);
  }
}

void *helper_thread(void *) {
  round_as_ieee();
  crew &all = immortal<crew>();
  for (std::uint64_t length = shortest_nap / 2;;) {
    const std::uint64_t seen = all.arrivals;
    std::int64_t credit = 8 * short_turn; // the time by which its recent turns were longer than short ones
    bool was_of_use = false;
    const bool is_idle = work(32, [&](unsigned turns, std::uint64_t time) {
      credit = std::min<std::int64_t>(credit + time - turns * short_turn, spin_time);
      was_of_use |= std::cmp_equal(credit, spin_time);
      return credit > 0;
    });
    if (!is_idle)
      call(all.first_called, all.calls);
    length = was_of_use ? shortest_nap / 2 : std::min(2 * length, longest_helper_nap);
    nap(all.helpers_called, all.arrivals, seen, is_idle && all.working == 0 ? for_ever : length);
  }
}

} // namespace

status prepare(unsigned cpu_threads) {
  crew &all = immortal<crew>();
  if (all.threads != 0)
    return status::success;
  map_stacks();
  // Two at least, so that one kernel that computes for long does not hold up all the others.
  for (; all.threads < std::clamp(cpu_threads, 2U, most_threads); ++all.threads)
    SHEATH_TRY(start_thread("sheath-pipes", all.threads == 0 ? first_thread : helper_thread));
  return status::success;
}

void start(task &launch) noexcept {
  if (const status prepared = prepare(launch.owner->home->info.compute_units); prepared != status::success)
    report_fault({prepared, last_message()});
  add_fibre(launch);
  crew &all = immortal<crew>();
  call(all.first_called, all.calls);
  call(all.helpers_called, all.arrivals);
}

} // namespace sheath::runtime::pipes
