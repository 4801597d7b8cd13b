// Timing a queue that has no profiling, without waiting for it.
#pragma once

#include <sycl/queue.hpp>

namespace sheath {

/// A command that does nothing but note when its queue reached it.
class timestamp {
public:
  explicit timestamp(sycl::queue &on) : timestamp() {
    runtime::command work{};
    work.times = times_;
    sycl::detail::check(
        runtime::submit(*sycl::detail::inside::state(on)->native, work, {}, sycl::detail::inside::state(passed_)));
  }
  timestamp(const timestamp &other) : times_(other.times_), passed_(other.passed_) { runtime::retain(*times_); }
  timestamp &operator=(timestamp other) {
    std::swap(times_, other.times_);
    passed_ = other.passed_;
    return *this;
  }
  ~timestamp() { runtime::release(*times_); }

  sycl::event event() const { return passed_; }

  /// Waits for both. It is negative if the other was reached later.
  double milliseconds_since(const timestamp &other) const {
    passed_.wait();
    other.passed_.wait();
    double time = 0;
    sycl::detail::check(runtime::milliseconds_between(*other.times_, *times_, time));
    return time;
  }

private:
  timestamp() : times_(&runtime::make_instant()) {}

  runtime::timing *times_;
  sycl::event passed_;
};

} // namespace sheath
