// sycl::event. It is a value that allocates nothing, unless its queue has profiling.
#pragma once

#include <sycl/context.hpp>

namespace sycl {

namespace info {

/// The values are those of `sheath::runtime::progress`.
enum class event_command_status { submitted, running, complete };

namespace event {
struct command_execution_status {
  using return_type = event_command_status;
};
} // namespace event

namespace event_profiling {
struct command_submit {
  using return_type = std::uint64_t;
};
struct command_start : command_submit {};
struct command_end : command_submit {};
} // namespace event_profiling

} // namespace info

class event {
public:
  /// It has finished, and differs from every other event.
  event() noexcept : state_{nullptr, nullptr, __atomic_add_fetch(&made_by_default, 1, __ATOMIC_RELAXED)} {}
  template <class Handle, detail::when_handle<Handle, _cl_event> = 0>
  event(const Handle &native, const context &home) : event(detail::opencl_objects<Handle>::make(native, home)) {}
  event(const event &other) noexcept : state_(other.state_), times_(other.times_) {
    if (times_ != nullptr)
      detail::runtime::retain(*times_);
  }
  event &operator=(event other) noexcept {
    state_ = other.state_;
    std::swap(times_, other.times_);
    return *this;
  }
  ~event() {
    if (times_ != nullptr)
      detail::runtime::release(*times_);
  }

  backend get_backend() const noexcept { return static_cast<backend>(detail::runtime::backend_of(state_)); }

  /// Leaves out commands that have finished, and those that a GPU has already been told to wait for.
  template <class Event = event>
  std::vector<Event> get_wait_list() const {
    std::vector<detail::runtime::event> found(detail::runtime::list_waits(state_, nullptr, 0));
    found.resize(detail::runtime::list_waits(state_, found.data(), found.size())); // the list can only shrink
    std::vector<Event> events;
    for (const detail::runtime::event &each : found)
      detail::add_new(events, event(each));
    return events;
  }

  void wait() const { detail::check(detail::runtime::wait(state_)); }

  void wait_and_throw() const {
    wait();
    detail::report_errors(nullptr);
  }

  static void wait(const std::vector<event> &events) {
    for (const event &each : events)
      each.wait();
  }

  static void wait_and_throw(const std::vector<event> &events) {
    wait(events);
    detail::report_errors(nullptr);
  }

  template <class Descriptor>
  typename Descriptor::return_type get_info() const {
    static_assert(std::is_same_v<Descriptor, info::event::command_execution_status>);
    detail::runtime::progress progress{};
    detail::check(detail::runtime::poll(state_, progress));
    return static_cast<info::event_command_status>(progress);
  }

  SHEATH_SYCL_BACKEND_INFO

  template <class Descriptor>
  typename Descriptor::return_type get_profiling_info() const {
    if (times_ == nullptr)
      detail::raise(errc::invalid, "the event's queue was not constructed with property::queue::enable_profiling");
    if constexpr (std::is_same_v<Descriptor, info::event_profiling::command_submit>)
      return detail::runtime::submit_time(*times_);
    wait();
    detail::runtime::timestamps read{};
    detail::check(detail::runtime::read_timing(*times_, read));
    return std::is_same_v<Descriptor, info::event_profiling::command_start> ? read.start : read.end;
  }

  friend bool operator==(const event &a, const event &b) {
    return a.state_.owner == b.state_.owner && a.state_.scheduled == b.state_.scheduled &&
           a.state_.serial == b.state_.serial;
  }
  friend bool operator!=(const event &a, const event &b) { return !(a == b); }

private:
  friend detail::inside;
  friend handler;
  explicit event(detail::runtime::event state) : state_(state) {}

  static inline std::uint64_t made_by_default = 0;
  detail::runtime::event state_;
  detail::runtime::timing *times_ = nullptr;
};

namespace detail {

/// A parameter that takes an event, a vector of them or a braced list, and copies none.
class event_list {
public:
  event_list() = default;
  event_list(const event &one) : first_(&one), count_(1) {}
  event_list(const std::vector<event> &many) : first_(many.data()), count_(many.size()) {}
  event_list(const std::initializer_list<event> &many) : first_(many.begin()), count_(many.size()) {}

  const event *begin() const { return first_; }
  const event *end() const { return first_ + count_; }

private:
  const event *first_ = nullptr;
  std::size_t count_ = 0;
};

} // namespace detail
} // namespace sycl

SHEATH_SYCL_HASH(sycl::event, sycl::detail::inside::state(object).serial);
