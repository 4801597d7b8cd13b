// Deadlines. One that is missed goes to the fault handler, on whichever thread notices it, with or without exceptions.
#pragma once

#include <sheath/runtime.hpp>

#include <chrono>

namespace sheath {

/// The longest that any one wait may take, in place of `SHEATH_DEADLINE_MS`. Zero means no limit.
void set_default_deadline(std::chrono::nanoseconds limit) noexcept;

/// Its scope must end within `limit`. Meanwhile the default deadline does not apply to this thread.
class deadline {
public:
  /// `what` names the work in the fault's message.
  explicit deadline(std::chrono::nanoseconds limit, const char *what = "a block") noexcept;
  deadline(const deadline &) = delete;
  deadline &operator=(const deadline &) = delete;
  ~deadline();

private:
  runtime::watch watched_;
};

/// Waits for a queue or an event.
template <class Awaited>
void wait_within(Awaited &&awaited, std::chrono::nanoseconds limit) {
  const deadline watched(limit, "a wait");
  awaited.wait();
}

} // namespace sheath
