// OpenCL's handles for the runtime's objects, and objects for the program's handles.
#include "core/deadline.hpp"
#include "core/task.hpp"
#include "opencl/stream.hpp"

#include <sheath/native.hpp>

#include <algorithm>

namespace sheath::runtime::opencl {
namespace {

std::span<device *const> listed_devices() {
  const device_list &list = devices_of(backend::opencl);
  return {list.devices, list.count};
}

member &as_member(device &any) { return static_cast<member &>(any); }

/// A program that has a handle has loaded OpenCL, but the runtime may not have.
status start() {
  const char *why = why_absent(backend::opencl);
  return why == nullptr ? status::success : fail(status::runtime, "there is no opencl device: %s", why);
}

struct adopted_contexts {
  std::mutex lock;
  stored_vector<context *> each;
};

/// It keeps a reference for ever, so its handle is never that of another.
status add_context(cl_context handle, context *&added) {
  refuse_if_sealed("adopting a context");
  cl_device_id ids[max_devices] = {};
  SHEATH_TRY(ask(driver.context_info, handle, CL_CONTEXT_DEVICES, ids));
  device *originals[max_devices] = {};
  std::size_t count = 0;
  for (cl_device_id id : ids)
    count += id != nullptr && find_device(id, originals[count]) == status::success;
  if (count == 0)
    return fail(status::invalid, "no device of this OpenCL context is one that Sheath can use");
  SHEATH_TRY(check(driver.retain_context(handle), "adopting a context"));
  const context &model = as_member(*originals[0]).home;
  added = new (take_from_store(sizeof(context))) context(model.platform, model.serial, handle);
  for (device *each : std::span(originals, count))
    added->add_member(as_member(*each).id, each->info);
  return status::success;
}

status find_context(cl_context handle, context *&found) {
  for (device *each : listed_devices())
    if (found = &as_member(*each).home; found->handle() == handle)
      return status::success;
  auto &[mutex, adopted] = immortal<adopted_contexts>();
  const std::scoped_lock lock(mutex);
  for (context *each : adopted)
    if (found = each; found->handle() == handle)
      return status::success;
  SHEATH_TRY(add_context(handle, found));
  adopted.push_back(found);
  return status::success;
}

/// Runs `call(target)` on a thread of the runtime, after an event. If that cannot be arranged, it is not called.
status call_after(device &on, event before, void (*call)(void *) noexcept, void *target, event &called) {
  queue *own = nullptr;
  SHEATH_TRY(open_queue(on, false, own));
  command work{};
  work.kind = command_kind::host_task;
  work.call = call;
  work.target = target;
  dependencies after;
  status outcome = depend(after, own, before);
  if (outcome == status::success)
    outcome = submit(*own, work, after, called);
  close_queue(*own);
  return outcome;
}

template <class Function, class Address>
status transfer(device &on, Function function, void *handle, Address host, std::size_t bytes) {
  constexpr const char *doing = "copying a memory object";
  if (bytes == 0)
    return status::success;
  const timed_wait limit(doing);
  cl_command_queue own = nullptr;
  SHEATH_TRY(create(own, doing, driver.create_queue, as_member(on).home.handle(), as_member(on).id, nullptr));
  const cl_int code = function(own, static_cast<cl_mem>(handle), CL_TRUE, 0, bytes, host, 0, nullptr, nullptr);
  (void)driver.release_queue(own);
  return check(code, doing);
}

void count_reference(handle_kind kind, void *handle, bool adds) {
  switch (kind) {
  case handle_kind::context:
    return void((adds ? driver.retain_context : driver.release_context)(static_cast<cl_context>(handle)));
  case handle_kind::queue:
    return void((adds ? driver.retain_queue : driver.release_queue)(static_cast<cl_command_queue>(handle)));
  case handle_kind::memory:
    return void((adds ? driver.retain_memory : driver.release_memory)(static_cast<cl_mem>(handle)));
  case handle_kind::kernel:
    return void((adds ? driver.retain_kernel : driver.release_kernel)(static_cast<cl_kernel>(handle)));
  case handle_kind::event:
    return void((adds ? driver.retain_event : driver.release_event)(static_cast<cl_event>(handle)));
  }
}

} // namespace

void retain(handle_kind kind, void *handle) noexcept { count_reference(kind, handle, true); }
void release(handle_kind kind, void *handle) noexcept { count_reference(kind, handle, false); }

void *platform_id(const device &of) noexcept { return static_cast<const member &>(of).home.platform; }
void *device_id(const device &of) noexcept { return static_cast<const member &>(of).id; }

status find_device(void *id, device *&found) noexcept {
  SHEATH_TRY(start());
  for (device *each : listed_devices())
    if (device_id(*each) == id || platform_id(*each) == id)
      return found = each, status::success;
  return fail(status::invalid, "this OpenCL device or platform is not one that Sheath can use; see `sheath devices`");
}

status context_of(handle_kind kind, void *handle, void *&context) noexcept {
  SHEATH_TRY(start());
  if (handle == nullptr)
    return fail(status::invalid, "an OpenCL handle is null");
  switch (kind) {
  case handle_kind::queue:
    return ask(driver.queue_info, static_cast<cl_command_queue>(handle), CL_QUEUE_CONTEXT, context);
  case handle_kind::memory:
    return ask(driver.memory_info, static_cast<cl_mem>(handle), CL_MEM_CONTEXT, context);
  case handle_kind::kernel:
    return ask(driver.kernel_info, static_cast<cl_kernel>(handle), CL_KERNEL_CONTEXT, context);
  case handle_kind::event:
    return ask(driver.event_info, static_cast<cl_event>(handle), CL_EVENT_CONTEXT, context);
  default:
    context = handle;
    return status::success;
  }
}

status adopt_context(void *handle, device *(&members)[max_devices], std::size_t &count) noexcept {
  context *found = nullptr;
  SHEATH_TRY(find_context(static_cast<cl_context>(handle), found));
  count = std::ranges::copy(found->members, members).out - members;
  return status::success;
}

status describe_queue(void *handle, queue_facts &found) noexcept {
  cl_command_queue_properties properties = 0;
  SHEATH_TRY(ask(driver.queue_info, static_cast<cl_command_queue>(handle), CL_QUEUE_DEVICE, found.device_id));
  SHEATH_TRY(ask(driver.queue_info, static_cast<cl_command_queue>(handle), CL_QUEUE_PROPERTIES, properties));
  found.is_in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  found.has_profiling = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  return status::success;
}

/// A command that the scheduler holds has no event of the driver's, so a host task ends one in its place.
status native_event(event of, void *&handle) noexcept {
  handle = nullptr;
  if (has_finished(of))
    return status::success;
  if (of.scheduled == nullptr) {
    handle = static_cast<command_queue *>(of.owner->direct)->event_of(of.serial).give_up();
    return status::success;
  }
  held_event made;
  SHEATH_TRY(
      create(*made.address(), "making an event", driver.create_user_event, as_member(*of.owner->home).home.handle()));
  const auto end = [](void *user_event) noexcept {
    (void)driver.end_user_event(static_cast<cl_event>(user_event), CL_COMPLETE);
    release(handle_kind::event, user_event);
  };
  held_event for_task(made.get());
  event unused{};
  SHEATH_TRY(call_after(*of.owner->home, of, end, for_task.get(), unused));
  for_task.give_up();
  handle = made.give_up();
  return status::success;
}

status adopt_event(device &on, void *handle, event &adopted) noexcept {
  const auto await = [](void *awaited) noexcept {
    auto *const one = static_cast<cl_event>(awaited);
    void *owner = nullptr;
    context *home = nullptr;
    if (const cl_int code = driver.wait_for_events(1, &one);
        code != CL_SUCCESS && context_of(handle_kind::event, one, owner) == status::success &&
        find_context(static_cast<cl_context>(owner), home) == status::success)
      (void)home->lose(code); // so that what depends on it fails
    release(handle_kind::event, one);
  };
  held_event for_task(static_cast<cl_event>(handle));
  SHEATH_TRY(call_after(on, {}, await, handle, adopted));
  for_task.give_up();
  return status::success;
}

status memory_object(device &on, const void *start, std::size_t bytes, void *&handle) noexcept {
  cl_mem found = nullptr;
  SHEATH_TRY(as_member(on).home.alias(start, bytes, found));
  handle = found;
  return status::success;
}

status size_of_memory(void *handle, std::size_t &bytes) noexcept {
  return ask(driver.memory_info, static_cast<cl_mem>(handle), CL_MEM_SIZE, bytes);
}

status read_memory(device &on, void *handle, void *target, std::size_t bytes) noexcept {
  return transfer(on, driver.read_buffer, handle, target, bytes);
}

status write_memory(device &on, void *handle, const void *source, std::size_t bytes) noexcept {
  return transfer(on, driver.write_buffer, handle, source, bytes);
}

status describe_kernel(void *handle, kernel_facts &found) noexcept {
  (void)ask(driver.kernel_info, static_cast<cl_kernel>(handle), CL_KERNEL_FUNCTION_NAME, found.name); // it may not fit
  return ask(driver.kernel_info, static_cast<cl_kernel>(handle), CL_KERNEL_NUM_ARGS, found.argument_count);
}

status largest_group(device &on, void *handle, std::uint32_t &items) noexcept {
  std::size_t most = 0;
  SHEATH_TRY(check(driver.group_info(static_cast<cl_kernel>(handle), as_member(on).id, CL_KERNEL_WORK_GROUP_SIZE,
                                     sizeof most, &most, nullptr),
                   "describing a kernel"));
  items = std::min<std::size_t>(most, on.info.max_group_size);
  return status::success;
}

status native_kernel(device &on, const abi::kernel &code, void *&handle) noexcept {
  loaded_variant *loaded = nullptr;
  SHEATH_TRY(as_member(on).find_variant(code, false, loaded));
  handle = loaded->handle;
  return status::success;
}

} // namespace sheath::runtime::opencl
