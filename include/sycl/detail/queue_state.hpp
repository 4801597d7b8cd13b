// What the copies of a sycl::queue share.
#pragma once

#include <sycl/context.hpp>

namespace sycl::detail {

struct queue_state final : shared_state {
  queue_state(context owner, device target, const async_handler &on_error, property_list given)
      : home(std::move(owner)), on(target), handler(on_error ? on_error : inside::state(home)->handler),
        properties(std::move(given)) {
    if (!inside::state(home)->contains(on))
      raise(errc::invalid, "the queue's device is not one of its context");
    check(runtime::open_queue(native_device(), properties.has_property<property::queue::in_order>(), native));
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
