// Locks, signals and threads that are quick under load, and sleep when there is none.
#pragma once

#include "core/support.hpp"

#include <atomic>
#include <mutex>

namespace sheath::runtime {

/// A mutex for very short sections: it tries for a while before it asks the system to block.
class short_mutex {
public:
  void lock();
  void unlock() { mutex_.unlock(); }

private:
  std::mutex mutex_;
};

/// Tells threads that something has changed. A thread reads `count`, looks at the thing, and then waits.
class alignas(64) signal {
public:
  std::uint32_t count() const { return count_.load(); }
  /// Returns once `count` is no longer `seen`. It spins briefly, and then sleeps.
  void wait(std::uint32_t seen);
  /// Sleeps at once, and no longer than until `now()` is `due`. It may return early.
  void sleep_until(std::uint32_t seen, std::uint64_t due);
  /// Reaches every spinning thread, and wakes up to `sleepers` of the others.
  void notify(std::uint64_t sleepers = UINT64_MAX);

private:
  std::atomic<std::uint32_t> count_{0};
  std::atomic<std::uint32_t> sleeping_{0};
};

/// Starts a detached thread that takes none of the program's asynchronous signals.
status start_thread(const char *name, void *(*body)(void *));

} // namespace sheath::runtime
