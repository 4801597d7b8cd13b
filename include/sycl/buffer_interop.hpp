// Native memory for a buffer, and a buffer for a `cl_mem`.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/interop.hpp>

namespace sycl {
namespace detail {

/// A reference to a program's `cl_mem`, through which a buffer reads it and writes it back.
struct memory_origin final : shared_state {
  memory_origin(runtime::device &on, _cl_mem *given) : home(on), handle(given) {
    check(runtime::opencl::size_of_memory(handle, bytes));
    runtime::opencl::retain(handle_kind::memory, handle);
  }
  ~memory_origin() override { runtime::opencl::release(handle_kind::memory, handle); }

  runtime::device &home;
  _cl_mem *handle;
  std::size_t bytes = 0;
};

/// Waits until one copy of a whole storage has its contents. It then counts as the only one that has them.
inline void *claim_copy(buffer_storage &storage, runtime::device *where) {
  const buffer_access whole{0, storage.bytes, true, false};
  runtime::dependencies after;
  void *start = nullptr;
  {
    const header_lock lock;
    start = storage.address_on(where);
    storage.prepare(where, whole, after, nullptr);
  }
  for (unsigned index = 0; index < after.count; ++index)
    check(runtime::wait(after.list[index]));
  const header_lock lock;
  storage.commit(where, whole, {});
  return start;
}

} // namespace detail

/// Waits for the buffer's commands, and gives memory with its contents: the `cl_mem` that it was made from, or else its
/// copy on a device. What the program writes to that copy before the buffer's next command is kept.
template <backend Backend, class T, int D, class Allocator>
backend_return_t<Backend, buffer<T, D, Allocator>> get_native(const buffer<T, D, Allocator> &object) {
  const detail::buffer_part &part = detail::inside::state(object);
  detail::buffer_storage &storage = *part.storage;
  const auto *origin = static_cast<const detail::memory_origin *>(storage.native_origin.get());
  if constexpr (Backend == backend::opencl) {
    if (origin != nullptr && !part.is_sub_buffer) {
      const void *contents = detail::claim_copy(storage, nullptr);
      detail::check(detail::runtime::opencl::write_memory(origin->home, origin->handle, contents, storage.bytes));
      return {detail::with_reference<Backend>(detail::handle_kind::memory, origin->handle)};
    }
  }
  detail::runtime::device *home = storage.device_of(static_cast<detail::runtime::backend>(Backend));
  if (home == nullptr)
    detail::raise(errc::backend_mismatch, "the back end that was named has no device");
  char *start = static_cast<char *>(detail::claim_copy(storage, home)) + part.offset;
  auto found = detail::native_memory<Backend, T>(*home, start, object.byte_size());
  if constexpr (Backend == backend::opencl)
    detail::with_reference<Backend>(detail::handle_kind::memory, found.front());
  return found;
}

/// The buffer takes the contents once `available` has finished, and writes them back when it is destroyed.
template <backend Backend, class T, int Dimensions = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>,
          detail::when<Backend == backend::opencl && Dimensions == 1> = 0>
buffer<T, 1, Allocator> make_buffer(_cl_mem *handle, const context &home, const event &available = {}) {
  const detail::counted<detail::memory_origin> origin(
      new detail::memory_origin(detail::expect_context<Backend>(detail::handle_kind::memory, handle, home), handle));
  buffer<T, 1, Allocator> made{range<1>(origin->bytes / sizeof(T))};
  detail::buffer_storage &storage = *detail::inside::state(made).storage;
  storage.native_origin = detail::counted<detail::shared_state>(origin.get());
  const auto read = [origin, to = storage.initial_memory(), bytes = storage.bytes] {
    detail::check(detail::runtime::opencl::read_memory(origin->home, origin->handle, to, bytes));
  };
  if (available.get_info<info::event::command_execution_status>() == info::event_command_status::complete)
    read();
  else
    queue(home, home.get_devices().front()).submit([&](handler &group) {
      group.depends_on(available);
      detail::inside::state(group).add(new detail::requirement(storage, nullptr, {0, storage.bytes, true, true}));
      group.host_task(read);
    });
  storage.set_destination([origin, bytes = storage.bytes](const void *contents) {
    detail::check_or_fault(detail::runtime::opencl::write_memory(origin->home, origin->handle, contents, bytes));
  });
  return made;
}

} // namespace sycl
