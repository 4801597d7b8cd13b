// Runs of commands that repeat. Under Sheath each becomes one CUDA graph; under any other SYCL they are plain calls.
// Provides: recording
#ifndef SHEATH_RECORDING_HPP
#define SHEATH_RECORDING_HPP

#include "core.hpp"

#ifdef __SHEATH__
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
  explicit recording(sycl::queue queue) : is_open_(!has_ended && !kept().open) {
    if (is_open_)
      kept().open.emplace(queue, kept().commands);
  }

  void send() {
    if (std::exchange(is_open_, false))
      kept().open.reset();
  }

private:
  /// The scope is here so that it ends first, if the program exits in the middle of a run.
  struct history {
    recorded_sequence commands;
    std::optional<recorded_sequence::scope> open;

    ~history() { has_ended = true; }
  };

  static history &kept() {
    static thread_local history own;
    return own;
  }

  static inline thread_local bool has_ended = false;
  bool is_open_;
#else
  explicit recording(const sycl::queue & /*queue*/) {}
  void send() {}
#endif
};

} // namespace sheath

#endif
