// The default deadline, for the calls of the runtime that may block.
#pragma once

#include "core/support.hpp"

#include <atomic>

namespace sheath::runtime {

/// In nanoseconds; zero for none.
extern std::atomic<std::uint64_t> default_limit;

/// Added for a call of a driver that is slow by itself, but may also block behind a kernel that never ends.
inline constexpr std::uint64_t driver_allowance = 30'000'000'000;

void end_watch(watch &ended) noexcept;

/// Puts its scope under the default deadline, unless the thread has a `sheath::deadline`. Without one it costs a load.
class timed_wait {
public:
  explicit timed_wait(const char *what, std::uint64_t allowance = 0) {
    if (default_limit.load(std::memory_order_relaxed) != 0)
      begin(what, allowance);
  }
  timed_wait(const timed_wait &) = delete;
  ~timed_wait() {
    if (watched_.what != nullptr)
      end_watch(watched_);
  }

private:
  void begin(const char *what, std::uint64_t allowance);

  watch watched_;
};

/// Takes the default from `SHEATH_DEADLINE_MS`, unless the program has set one.
status read_default_deadline();

/// Starts the thread that notices missed deadlines, if it is not running yet.
status start_watchdog();

} // namespace sheath::runtime
