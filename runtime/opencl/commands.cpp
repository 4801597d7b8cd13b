#include "opencl/commands.hpp"

#include <sheath/native.hpp>

#include <algorithm>
#include <bit>

namespace sheath::runtime::opencl {
namespace {

constexpr const char *launching = "launching";
constexpr std::size_t longest_pattern = 128;

/// A kernel's arguments are its own state, from the call that sets them to its launch.
std::mutex argument_lock;

class command_writer {
public:
  explicit command_writer(const destination &to) : to_(to) {}

  status launch(const command &work) {
    loaded_variant *loaded = nullptr;
    SHEATH_TRY(to_.on.find_variant(*work.code->code, work.is_fast, loaded));
    cl_mem closure = nullptr;
    if (work.payload_size > abi::max_closure_by_value)
      SHEATH_TRY(create(closure, launching, driver.create_buffer, to_.on.home.handle(),
                        CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, work.payload_size, const_cast<void *>(work.payload)));
    const status outcome = launch(work, *loaded, closure);
    if (closure != nullptr)
      (void)driver.release_memory(closure); // the driver keeps it until the kernel has run
    return outcome == status::success
               ? outcome
               : fail(outcome, "kernel %.200s: %s", work.code->code->source_name, last_message());
  }

  status launch(const native_launch &work) {
    const std::scoped_lock lock(argument_lock);
    return launch_locked(work);
  }

  status copy(void *target, const void *source, std::size_t bytes) {
    return target == source ? mark() : add("copying", driver.copy, CL_FALSE, target, source, bytes);
  }

  /// The driver takes short patterns of some lengths. Of any other, one is written piece by piece, and then doubled.
  status fill(const command &work) {
    auto *target = static_cast<char *>(work.target);
    const auto *pattern = static_cast<const char *>(work.payload);
    const std::size_t size = work.payload_size;
    const std::size_t piece = std::size_t{1} << std::countr_zero(address_of(target) | size | longest_pattern);
    if (std::equal(pattern + piece, pattern + size, pattern))
      return add("filling", driver.fill, target, pattern, piece, work.bytes);
    for (std::size_t done = 0; done < size; done += piece)
      SHEATH_TRY(add("filling", driver.fill, target + done, pattern + done, piece, piece));
    for (std::size_t done = size; done < work.bytes; done *= 2)
      SHEATH_TRY(copy(target + done, target, std::min(done, work.bytes - done)));
    return status::success;
  }

  status mark() { return add("ordering commands", driver.marker); }

  held_event first, last;

private:
  template <class Function, class... Arguments>
  status add(const char *doing, Function function, Arguments... arguments) {
    if (!to_.is_ordered)
      SHEATH_TRY(check(driver.barrier(to_.queue, 0, nullptr, nullptr), doing));
    held_event made;
    SHEATH_TRY(check(function(to_.queue, arguments..., 0, nullptr, made.address()), doing));
    last = std::move(made);
    if (first.get() == nullptr)
      first = held_event(last.get());
    return status::success;
  }

  status launch(const command &work, loaded_variant &loaded, cl_mem closure) {
    using form = kernel_argument::form;
    namespace parameter = abi::spirv_parameter;
    const auto &[groups, items] = work.shape;
    const abi::spirv_entry &variant = *loaded.entry;
    const std::size_t count = std::size_t{items[0]} * items[1] * items[2], lanes = round_up(count, abi::sub_group_size);
    if (count > loaded.max_items) // only a fall-back can have fewer than `load` has said
      return fail(status::nd_range, "a group has %zu work-items, but its checks allow only %u", count,
                  loaded.max_items);
    const std::uint64_t extents = items[0] | std::uint64_t{items[1]} << 16 | std::uint64_t{items[2]} << 32;
    const auto local = [](std::size_t bytes) { return round_up(bytes + (bytes == 0), abi::group_memory_alignment); };
    const kernel_argument arguments[] = {
        closure != nullptr
            ? kernel_argument{parameter::closure, form::value, sizeof(cl_mem), &closure}
            : kernel_argument{parameter::closure, form::value, round_up(work.payload_size, 8), work.payload},
        {parameter::log, form::address, 0, &to_.log},
        {parameter::constants, form::address, 0, loaded.constants},
        {parameter::items, form::value, sizeof extents, &extents},
        {parameter::launch, form::value, sizeof to_.launch_number, &to_.launch_number},
        {parameter::local, form::local, local(work.local_bytes), nullptr},
        {parameter::own_local, form::local, local(variant.local_bytes + lanes * variant.local_bytes_per_item), nullptr},
    };
    native_launch whole{loaded.handle, 3, {}, {}, {}, arguments, std::size(arguments)};
    for (int axis = 0; axis < 3; ++axis) {
      whole.items[axis] = loaded.is_serial ? 1 : items[axis];
      whole.global[axis] = groups[axis] * whole.items[axis];
    }

    const std::scoped_lock lock(argument_lock);
    if (!to_.on.info.shares_host_memory || !to_.on.info.reaches_host_memory)
      SHEATH_TRY(to_.on.home.show_blocks(loaded.handle, loaded.blocks_seen));
    return launch_locked(whole);
  }

  status launch_locked(const native_launch &work) {
    auto *const handle = static_cast<cl_kernel>(work.kernel);
    for (const kernel_argument &each : std::span(work.arguments, work.argument_count))
      SHEATH_TRY(check(each.kind == kernel_argument::form::address
                           ? driver.set_address(handle, each.index, each.data)
                           : driver.set_argument(handle, each.index, each.bytes, each.data),
                       "setting an argument"));
    return add(launching, driver.launch, handle, work.dimensions, work.offset, work.global,
               work.items[0] != 0 ? work.items : nullptr);
  }

  const destination &to_;
};

status write(command_writer &writer, const command &work) {
  switch (work.kind) {
  case command_kind::launch:
    return writer.launch(work);
  case command_kind::native_launch:
    return writer.launch(*static_cast<const native_launch *>(work.source));
  case command_kind::copy:
    return writer.copy(work.target, work.source, work.bytes);
  case command_kind::fill:
    return writer.fill(work);
  default:
    return writer.mark();
  }
}

} // namespace

bool is_host_work(const member &on, const command &work) {
  allocation found{};
  return work.kind == command_kind::fill &&
         !(find_allocation(work.target, found) && found.home->info.kind == backend::opencl &&
           &static_cast<member *>(found.home)->home == &on.home);
}

status enqueue(const destination &to, const command &work, held_event &first, held_event &last) {
  command_writer writer(to);
  SHEATH_TRY(write(writer, work));
  if (!to.is_ordered) // for what the program adds by itself
    SHEATH_TRY(check(driver.barrier(to.queue, 0, nullptr, nullptr), "ordering commands"));
  first = std::move(writer.first);
  last = std::move(writer.last);
  return check(driver.flush(to.queue), "sending commands");
}

} // namespace sheath::runtime::opencl
