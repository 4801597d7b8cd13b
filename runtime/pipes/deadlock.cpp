#include "pipes/deadlock.hpp"

#include "core/scheduler.hpp"
#include "guards/guards.hpp"
#include "pipes/fibres.hpp"
#include "pipes/process.hpp"
#include "pipes/ring.hpp"

#include <cstdio>
#include <string_view>

namespace sheath::runtime::pipes {
namespace {

constexpr std::uint64_t retry_nanoseconds = 2'000'000'000;
constexpr std::uint64_t warning_nanoseconds = 5'000'000'000;
constexpr std::size_t most_named = 4;

/// Holds every fibre that no thread is running.
class claimed_fibres {
public:
  claimed_fibres() {
    for (fibre &each : all_fibres())
      if (void *stack = each.parked.exchange(nullptr))
        held_[count_++] = {&each, static_cast<char *>(stack)};
  }
  claimed_fibres(const claimed_fibres &) = delete;
  ~claimed_fibres() {
    for (const auto &[each, stack] : held())
      each->parked.store(stack);
  }

  std::size_t size() const { return count_; }

  bool can_any_go_on() const {
    return std::ranges::any_of(held(), [](const claim &each) {
      const fibre &waiting = *each.taken;
      return waiting.watched == nullptr || (waiting.wanted != 0 && ready_bytes(*waiting.watched) >= waiting.wanted);
    });
  }

  bool does_any_retry() const {
    return std::ranges::any_of(held(), [](const claim &each) { return each.taken->wanted == 0; });
  }

  /// Grows as elements pass.
  std::uint64_t progress() const {
    std::uint64_t sum = 0;
    for (const claim &each : held())
      sum += each.taken->refills;
    return sum;
  }

  /// A hash of the variables of the fibres that retry. One that counts its attempts, and may give up, never repeats it.
  std::uint64_t state() const {
    std::uint64_t sum = 0;
    for (const auto &[each, stack] : held())
      if (each->wanted == 0)
        sum += std::hash<std::string_view>()({stack, each->stack_end});
    return sum;
  }

  /// Sets this thread's message.
  status describe(const char *heading, const char *ending) const {
    (void)fail(status::kernel, "%s", heading);
    for (const claim &each : held().first(std::min(count_, most_named))) {
      const fibre &waiting = *each.taken;
      const abi::pipe_end &end = *waiting.watched;
      const std::uint64_t ready = ready_bytes(end);
      (void)fail(status::kernel, "%s kernel %.40s %s to %s a pipe that holds %lu of %lu;", last_message(),
                 waiting.launch->work.code->code->source_name, waiting.wanted != 0 ? "waits" : "keeps trying",
                 end.lead != 0 ? "write" : "read", (end.lead != 0 ? end.lead - ready : ready) / end.element_bytes,
                 end.ring_bytes / end.element_bytes);
    }
    if (count_ > most_named)
      (void)fail(status::kernel, "%s %zu more wait;", last_message(), count_ - most_named);
    return fail(status::kernel, "%s %s", last_message(), ending);
  }

  /// Their stacks are simply left: a kernel owns nothing.
  void end_all() {
    // A kernel that a failed check has stopped leaves its partners waiting, and is the news.
    status outcome = guards::take_failure(*held_[0].taken->launch->owner->home);
    if (outcome == status::success)
      outcome = describe("deadlock:", "and the host waits, so no kernel for the other end can start");
    task *launches[max_fibres];
    std::ranges::transform(held(), launches, [](const claim &each) { return each.taken->launch; });
    scheduler::take_back({launches, count_}, outcome);
    for (const claim &each : held())
      retire(*each.taken);
    count_ = 0;
  }

private:
  struct claim {
    fibre *taken;
    char *stack;
  };

  std::span<const claim> held() const { return {held_, count_}; }

  claim held_[max_fibres];
  std::size_t count_ = 0;
};

} // namespace

void deadlock_watch::look() {
  const scheduler::standstill before = scheduler::observe();
  if (before.waiting_threads == 0 || before.is_busy || before.handed_over == 0)
    return;
  claimed_fibres fibres;
  if (fibres.size() != before.handed_over || fibres.can_any_go_on())
    return;
  if (const std::uint64_t changes = before.changes + fibres.progress(); std::exchange(changes_, changes) != changes) {
    still_since_ = now();
    first_state_ = 0;
    return;
  }
  if (fibres.does_any_retry()) {
    const std::uint64_t state = fibres.state();
    first_state_ = first_state_ != 0 ? first_state_ : state;
    if (state != first_state_ && now() - still_since_ > 4 * retry_nanoseconds) { // it may have settled since
      first_state_ = state;
      still_since_ = now();
    }
    if (state != first_state_ || now() - still_since_ < retry_nanoseconds)
      return;
  }

  if (can_no_thread_act(before) && scheduler::observe() == before) {
    fibres.end_all();
  } else if (before.host_tasks == 0 && now() - still_since_ > warning_nanoseconds &&
             !std::exchange(has_warned_, true)) {
    (void)fibres.describe("sheath: possible deadlock:", "only another thread of the program can end this");
    std::fprintf(stderr, "%s\n", last_message());
  }
}

} // namespace sheath::runtime::pipes
