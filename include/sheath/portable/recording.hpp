// Runs of commands that repeat. Under Sheath each becomes one CUDA graph; under any other SYCL they are plain calls.
// Provides: recording
#ifndef SHEATH_RECORDING_HPP
#define SHEATH_RECORDING_HPP

#include "core.hpp"

#ifdef __SHEATH__
#include <atomic>
#include <optional>
#include <sheath/sequence.hpp>
#endif

namespace sheath {

/// Until `send`, a wait or the end of its scope, the commands that this thread gives to the queue may be held back.
/// They are replayed as a batch only if they are the same as those of the last recording with this `Name`.
template <class Name>
class recording {
public:
  recording(const recording &) = delete;
  recording &operator=(const recording &) = delete;
  ~recording() { send(); }

#ifdef __SHEATH__
  /// While one thread records under a name, the commands of any other are plain calls.
  explicit recording(sycl::queue queue) {
    if (!kept().is_taken.exchange(true, std::memory_order_acquire))
      open_.emplace(queue, kept().commands);
  }

  void send() {
    if (!open_)
      return;
    open_.reset();
    kept().is_taken.store(false, std::memory_order_release);
  }

private:
  struct history {
    recorded_sequence commands;
    std::atomic<bool> is_taken{false};
  };

  /// Never destroyed: to note a destructor would allocate.
  static history &kept() {
    alignas(history) static unsigned char storage[sizeof(history)];
    static auto *const only = new (storage) history;
    return *only;
  }

  std::optional<recorded_sequence::scope> open_;
#else
  explicit recording(const sycl::queue & /*queue*/) {}
  void send() {}
#endif
};

} // namespace sheath

#endif
