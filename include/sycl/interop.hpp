// Native handles for platforms, devices, contexts, queues and events, and those objects for native handles.
// Each handle of OpenCL that has references comes with one, which the program releases.
#pragma once

#include <sycl/queue.hpp>

namespace sycl {
namespace detail {

using runtime::opencl::handle_kind;

template <backend Backend, class Handle>
Handle with_reference(handle_kind kind, Handle handle) {
  if constexpr (Backend == backend::opencl)
    runtime::opencl::retain(kind, handle);
  return handle;
}

inline device device_with_id(void *id) {
  runtime::device *found = nullptr;
  check(runtime::opencl::find_device(id, found));
  return inside::make<device>(found);
}

/// The default context for the devices of the `cl_context` that a handle belongs to.
template <class Context = context>
Context context_of(handle_kind kind, void *handle) {
  void *native = nullptr;
  runtime::device *members[runtime::max_devices] = {};
  std::size_t count = 0;
  check(runtime::opencl::context_of(kind, handle, native));
  check(runtime::opencl::adopt_context(native, members, count));
  std::vector<device> devices;
  devices.reserve(count);
  for (std::size_t index = 0; index < count; ++index)
    devices.push_back(inside::make<device>(members[index]));
  return default_context_of(devices);
}

/// The first device of `home`, which must be the context that a handle of OpenCL belongs to.
template <backend Backend = backend::opencl>
runtime::device &expect_context(handle_kind kind, void *handle, const context &home) {
  expect_backend<Backend>(home.get_backend());
  runtime::device &first = *inside::state(inside::state(home)->devices.front());
  void *own = nullptr;
  check(runtime::opencl::context_of(kind, handle, own));
  if (own != native_context<Backend>(first))
    raise(errc::invalid, "the handle belongs to another OpenCL context; make_context gives the right one");
  return first;
}

} // namespace detail

template <backend Backend>
backend_return_t<Backend, platform> get_native(const platform &object) {
  detail::expect_backend<Backend>(object.get_backend());
  const device first = object.get_devices().front();
  return static_cast<_cl_platform_id *>(detail::runtime::opencl::platform_id(*detail::inside::state(first)));
}

template <backend Backend>
backend_return_t<Backend, device> get_native(const device &object) {
  detail::expect_backend<Backend>(object.get_backend());
  return detail::native_device<Backend>(*detail::inside::state(object));
}

/// For CUDA, the primary context of the first device.
template <backend Backend>
backend_return_t<Backend, context> get_native(const context &object) {
  detail::expect_backend<Backend>(object.get_backend());
  const device &first = detail::inside::state(object)->devices.front();
  return detail::with_reference<Backend>(detail::handle_kind::context,
                                         detail::native_context<Backend>(*detail::inside::state(first)));
}

/// It waits for the queue's host tasks. What the program then puts on the handle is in order with the queue's commands.
template <backend Backend>
backend_return_t<Backend, queue> get_native(const queue &object) {
  detail::expect_backend<Backend>(object.get_backend());
  void *handle = nullptr;
  detail::check(detail::runtime::lend_queue(*detail::inside::state(object)->native, handle));
  return detail::with_reference<Backend>(detail::handle_kind::queue,
                                         static_cast<backend_return_t<Backend, queue>>(handle));
}

/// Empty if the command is known to have finished.
template <backend Backend>
backend_return_t<Backend, event> get_native(const event &object) {
  const detail::runtime::event command = detail::inside::state(object);
  if (command.owner != nullptr)
    detail::expect_backend<Backend>(object.get_backend());
  void *handle = nullptr;
  detail::check(detail::runtime::opencl::native_event(command, handle));
  return backend_return_t<Backend, event>(handle != nullptr ? 1 : 0, static_cast<_cl_event *>(handle));
}

template <backend Backend>
platform make_platform(const backend_input_t<Backend, platform> &handle) {
  return detail::device_with_id(handle).get_platform();
}

template <backend Backend>
device make_device(const backend_input_t<Backend, device> &handle) {
  if constexpr (Backend == backend::opencl) {
    return detail::device_with_id(handle);
  } else {
    detail::runtime::device *found = detail::runtime::device_at(detail::runtime::backend::cuda, handle);
    if (found == nullptr)
      detail::raise(errc::invalid, "there is no CUDA device with this number");
    return detail::inside::make<device>(found);
  }
}

template <backend Backend, detail::when<Backend == backend::opencl> = 0>
context make_context(const backend_input_t<Backend, context> &handle, const async_handler &handler = {}) {
  context shared = detail::context_of(detail::handle_kind::context, handle);
  return handler ? context(shared.get_devices(), handler) : shared;
}

/// A CUDA stream must be one of the first device of `home`, and must outlive the queue.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue> &handle, const context &home,
                 const async_handler &handler = {}) {
  using property::queue::enable_profiling, property::queue::in_order;
  detail::expect_backend<Backend>(home.get_backend());
  device on = home.get_devices().front();
  property_list properties{in_order()};
  void *native = handle;
  if constexpr (Backend == backend::opencl) {
    detail::runtime::opencl::queue_facts facts{};
    detail::expect_context(detail::handle_kind::queue, handle, home);
    detail::check(detail::runtime::opencl::describe_queue(handle, facts));
    on = detail::device_with_id(facts.device_id);
    if (facts.has_profiling)
      properties = facts.is_in_order ? property_list(in_order(), enable_profiling()) : enable_profiling();
    else if (!facts.is_in_order)
      properties = {};
  } else if (handle == nullptr) {
    native = reinterpret_cast<void *>(1); // CU_STREAM_LEGACY, which is what null stands for
  }
  return detail::inside::make<queue>(std::in_place, new detail::queue_state(home, on, handler, properties, native));
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event> &handle, const context &home) {
  detail::runtime::event adopted{};
  detail::check(detail::runtime::opencl::adopt_event(detail::expect_context(detail::handle_kind::event, handle, home),
                                                     handle, adopted));
  return detail::inside::make<event>(adopted);
}

} // namespace sycl
