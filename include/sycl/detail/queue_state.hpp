// What the copies of a sycl::queue share.
#pragma once

#include <sycl/context.hpp>

namespace sycl::detail {

struct queue_state final : shared_state {
  /// `adopted` is null, or the program's own native queue.
  queue_state(context owner, device target, const async_handler &on_error, property_list given, void *adopted = nullptr)
      : home(std::move(owner)), on(target), handler(on_error ? on_error : inside::state(home)->handler),
        properties(std::move(given)) {
    const device *member = inside::state(home)->find(on);
    if (member == nullptr)
      raise(errc::invalid, "the queue's device is not one of its context");
    on = *member;
    const bool in_order = properties.has_property<property::queue::in_order>();
    check(adopted != nullptr ? runtime::adopt_queue(native_device(), adopted, in_order, native)
                             : runtime::open_queue(native_device(), in_order, native));
  }

  ~queue_state() override {
    runtime::close_queue(*native);
    report_errors(this);
  }

  runtime::device &native_device() const { return *inside::state(on); }

  context home;
  device on;
  async_handler handler;
  property_list properties;
  runtime::queue *native = nullptr;
  counted<shared_state> scratch; ///< a `scratch_memory`, once a command has needed one
};

} // namespace sycl::detail
