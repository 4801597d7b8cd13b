// sycl::queue.
#pragma once

#include <sycl/handler.hpp>
#include <sycl/info.hpp>

namespace sycl {
namespace detail {

/// Tells a shortcut's kernel or reduction from the events that may stand before it.
template <class First>
using when_no_events = when<!std::is_convertible_v<const First &, event_list>>;

} // namespace detail

class queue {
public:
  explicit queue(const property_list &properties = {}) : queue(device(), properties) {}
  explicit queue(const async_handler &handler, const property_list &properties = {})
      : queue(device(), handler, properties) {}
  explicit queue(const device &on, const property_list &properties = {}) : queue(on, async_handler(), properties) {}
  explicit queue(const device &on, const async_handler &handler, const property_list &properties = {})
      : queue(on.get_platform().khr_get_default_context(), on, handler, properties) {}
  explicit queue(const context &home, const device &on, const property_list &properties = {})
      : queue(home, on, async_handler(), properties) {}
  explicit queue(const context &home, const device &on, const async_handler &handler,
                 const property_list &properties = {})
      : state_(new detail::queue_state(home, on, handler, properties)) {}

  template <class Selector, detail::when<detail::is_selector<Selector>> = 0>
  explicit queue(const Selector &score, const property_list &properties = {}) : queue(device(score), properties) {}
  template <class Selector, detail::when<detail::is_selector<Selector>> = 0>
  explicit queue(const Selector &score, const async_handler &handler, const property_list &properties = {})
      : queue(device(score), handler, properties) {}
  template <class Selector, detail::when<detail::is_selector<Selector>> = 0>
  explicit queue(const context &home, const Selector &score, const property_list &properties = {})
      : queue(home, device(score), properties) {}
  template <class Selector, detail::when<detail::is_selector<Selector>> = 0>
  explicit queue(const context &home, const Selector &score, const async_handler &handler,
                 const property_list &properties = {})
      : queue(home, device(score), handler, properties) {}

  template <class Handle, detail::when_handle<Handle, _cl_command_queue> = 0>
  queue(const Handle &native) : queue(detail::opencl_objects<Handle>::make(native)) {}
  template <class Handle, detail::when_handle<Handle, _cl_command_queue> = 0>
  queue(const Handle &native, const context &home, const async_handler &handler = {})
      : queue(detail::opencl_objects<Handle>::make(native, home, handler)) {}
  SHEATH_SYCL_OPENCL_GET

  backend get_backend() const noexcept { return state_->on.get_backend(); }
  context get_context() const { return state_->home; }
  device get_device() const { return state_->on; }
  bool is_host() const { return false; }
  bool is_in_order() const { return has_property<property::queue::in_order>(); }

  template <class Descriptor>
  typename Descriptor::return_type get_info() const {
    return Descriptor::of(*this);
  }
  SHEATH_SYCL_BACKEND_INFO
  SHEATH_SYCL_PROPERTY_MEMBERS(state_->properties)

  template <class CommandGroup>
  event submit(CommandGroup build) {
    handler group(*state_);
    build(group);
    return group.submit();
  }

  /// If the device has failed, or lacks the memory, `build` is called again for the secondary queue. The failure is then
  /// an asynchronous error, if this queue has a handler. A command that fails after it was submitted is not run again.
  template <class CommandGroup>
  event submit(CommandGroup build, queue secondary) {
    const auto for_either = [&](handler &group) {
      detail::inside::state(group).secondary = secondary.state_.get();
      build(group);
    };
#ifdef __cpp_exceptions
    try {
      return submit(for_either);
    } catch (const exception &failure) {
      if (failure.code() != errc::kernel && failure.code() != errc::runtime &&
          failure.code() != errc::memory_allocation)
        throw;
      if (state_->handler)
        detail::keep_error(state_.get(), state_->handler, std::current_exception());
    }
    return secondary.submit(std::move(build));
#else
    return submit(for_either);
#endif
  }

  /// A device that has failed is reported here at once, since nothing that it computed can be trusted.
  void wait() { detail::check(detail::runtime::wait(*state_->native)); }

  void wait_and_throw() {
    const sheath::status_code outcome = detail::runtime::wait(*state_->native);
#ifdef __cpp_exceptions
    if (outcome != sheath::status_code::success && state_->handler) {
      const exception failure(state_->home, make_error_code(static_cast<errc>(outcome)),
                              detail::runtime::last_message());
      detail::keep_error(state_.get(), state_->handler, std::make_exception_ptr(failure));
      return throw_asynchronous();
    }
#endif
    detail::check(outcome);
    throw_asynchronous();
  }

  void throw_asynchronous() { detail::report_errors(state_.get()); }

  template <class Name = detail::unnamed, class Function>
  event single_task(const Function &function) {
    return single_task<Name>({}, function);
  }
  template <class Name = detail::unnamed, class Function>
  event single_task(detail::event_list after, const Function &function) {
    return submit_after(after, [&](handler &group) { group.single_task<Name>(function); });
  }

#define SHEATH_PARALLEL_FOR(Range, ...)                                                                                \
  template <class Name = detail::unnamed, __VA_ARGS__ class First, class... Rest, detail::when_no_events<First> = 0>   \
  event parallel_for(Range extent, const First &first, const Rest &...rest) {                                          \
    return submit([&](handler &group) { group.parallel_for<Name>(extent, first, rest...); });                          \
  }                                                                                                                    \
  template <class Name = detail::unnamed, __VA_ARGS__ class First, class... Rest>                                      \
  event parallel_for(Range extent, detail::event_list after, const First &first, const Rest &...rest) {                \
    return submit_after(after, [&](handler &group) { group.parallel_for<Name>(extent, first, rest...); });             \
  }
  SHEATH_PARALLEL_FOR(range<1>, )
  SHEATH_PARALLEL_FOR(range<2>, )
  SHEATH_PARALLEL_FOR(range<3>, )
  SHEATH_PARALLEL_FOR(nd_range<D>, int D, )
#undef SHEATH_PARALLEL_FOR

  event memcpy(void *target, const void *source, std::size_t bytes, detail::event_list after = {},
               detail::source_place where = detail::source_place::here()) {
    return submit_after(after, [&](handler &group) { group.memcpy(target, source, bytes, where); });
  }
  template <class T>
  event copy(const T *source, T *target, std::size_t count, detail::event_list after = {},
             detail::source_place where = detail::source_place::here()) {
    return memcpy(target, source, count * sizeof(T), after, where);
  }
  event memset(void *target, int value, std::size_t bytes, detail::event_list after = {},
               detail::source_place where = detail::source_place::here()) {
    return submit_after(after, [&](handler &group) { group.memset(target, value, bytes, where); });
  }
  template <class T>
  event fill(void *target, const T &pattern, std::size_t count, detail::event_list after = {},
             detail::source_place where = detail::source_place::here()) {
    return submit_after(after, [&](handler &group) { group.fill(target, pattern, count, where); });
  }
  event prefetch(const void *start, std::size_t bytes, detail::event_list after = {}) {
    return submit_after(after, [&](handler &group) { group.prefetch(start, bytes); });
  }
  event mem_advise(const void *start, std::size_t bytes, int advice, detail::event_list after = {}) {
    return submit_after(after, [&](handler &group) { group.mem_advise(start, bytes, advice); });
  }

  // Commands on placeholder accessors.
  template <class Source, class Target>
  event copy(const Source &source, const Target &target) {
    return submit([&](handler &group) { group.copy(source, target); });
  }
  template <class Accessor>
  event fill(const Accessor &target, const typename Accessor::value_type &value) {
    return submit([&](handler &group) { group.fill(target, value); });
  }
  template <class Accessor>
  event update_host(const Accessor &used) {
    return submit([&](handler &group) { group.update_host(used); });
  }

  friend bool operator==(const queue &a, const queue &b) { return a.state_.get() == b.state_.get(); }
  friend bool operator!=(const queue &a, const queue &b) { return !(a == b); }

private:
  friend detail::inside;
  queue(std::in_place_t /*tag*/, detail::queue_state *state) : state_(state) {}

  template <class CommandGroup>
  event submit_after(detail::event_list after, const CommandGroup &build) {
    handler group(*state_);
    group.depends_on(after);
    build(group);
    return group.submit();
  }

  detail::counted<detail::queue_state> state_;
};

} // namespace sycl

SHEATH_SYCL_HASH(sycl::queue, sycl::detail::inside::state(object).get());
