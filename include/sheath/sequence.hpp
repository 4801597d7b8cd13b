// Recorded sequences: commands that repeat are sent to the device as one.
#pragma once

#include <sycl/queue.hpp>

namespace sheath {

class recorded_sequence {
public:
  constexpr recorded_sequence() = default;
  recorded_sequence(const recorded_sequence &) = delete;
  recorded_sequence &operator=(const recorded_sequence &) = delete;
  ~recorded_sequence() { runtime::discard(kept_); }

  /// Calls `submit`, every time, and has the same effect as that call. On an in-order queue of a GPU, the commands that
  /// it gives to `on` are held back until it waits or returns. A run of them that repeats the last call's becomes one
  /// CUDA graph, even if kernels have new arguments. Meanwhile no other thread may use this object or the queue.
  template <class Function>
  void run(sycl::queue &on, Function &&submit) {
    const scope recording(on, *this);
    submit();
    sycl::detail::check(runtime::flush_recording());
  }

  /// The same for the commands of a block, which then may `return`. A failure at its end goes to the fault handler.
  class scope {
  public:
    scope(sycl::queue &on, recorded_sequence &sequence) {
      sycl::detail::check(runtime::begin_recording(*sycl::detail::inside::state(on)->native, sequence.kept_, began_));
    }
    scope(const scope &) = delete;
    ~scope() {
      if (began_)
        sycl::detail::check_or_fault(runtime::end_recording());
    }

  private:
    bool began_ = false;
  };

private:
  runtime::recording *kept_ = nullptr;
};

} // namespace sheath
