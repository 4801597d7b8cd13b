// A failed check on the CPU. One thread runs the whole of a group, so it can simply leave, and no barrier is left waiting.
#include "guards/guards.hpp"

#include <csetjmp>
#include <cstring>

namespace sheath::runtime::guards {

struct escape {
  std::jmp_buf way_out;
  const char *appended; ///< the closure's `abi::guard_header`
  const abi::geometry *shape;

  template <class T>
  T read(std::size_t offset) const {
    T value;
    std::memcpy(&value, appended + offset, sizeof value);
    return value;
  }
  abi::guard_header header() const { return read<abi::guard_header>(0); }

  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): kernels have no destructors, and the runtime has no exceptions
  [[noreturn]] void leave() { _longjmp(way_out, 1); }
};

thread_local constinit escape *current_escape = nullptr;

void leave_if_abandoned() {
  if (current_escape == nullptr)
    return;
  const abi::guard_header header = current_escape->header();
  if (std::atomic_ref(header.record->abandoned).load(std::memory_order_relaxed) == header.code)
    current_escape->leave();
}

namespace {

/// A kernel that waits for a pipe may go on on another thread, so the variable's address must be looked up each time.
[[gnu::noinline]] void set_escape(escape *way_out) { current_escape = way_out; }

} // namespace
} // namespace sheath::runtime::guards

void __sheath_run_guarded(const void *closure, const sheath::abi::geometry *shape, std::uint64_t first,
                          std::uint64_t last, void *local, void *scratch, sheath::abi::cpu_entry entry,
                          std::uint32_t header_offset) noexcept {
  using namespace sheath::runtime::guards;
  escape own;
  own.appended = static_cast<const char *>(closure) + header_offset;
  own.shape = shape;
  set_escape(&own);
  if (_setjmp(own.way_out) == 0) // NOLINT(modernize-avoid-setjmp-longjmp): as above
    entry(closure, shape, first, last, local, scratch);
  set_escape(nullptr);
}

void __sheath_fail_check(std::uint32_t tag, std::uint64_t position, std::uint32_t local_x, std::uint32_t local_y,
                         std::uint32_t local_z, std::uint32_t group_x, std::uint32_t group_y,
                         std::uint32_t group_z) noexcept {
  using namespace sheath;
  runtime::guards::escape &running = *runtime::guards::current_escape;
  const auto [record, code] = running.header();
  std::atomic_ref(record->abandoned).store(code);
  const std::atomic_ref state(record->state);
  if (std::uint32_t expected = abi::failed_check::vacant;
      state.compare_exchange_strong(expected, abi::failed_check::claimed)) {
    record->tag = tag;
    record->code = code;
    record->position = position;
    if (const std::uint32_t region = tag % (1U << abi::region_bits); region < code->guarded->pointer_count)
      record->limits = running.read<abi::bounds>(sizeof(abi::guard_header) + region * sizeof(abi::bounds));
    const std::uint32_t local[] = {local_x, local_y, local_z}, group[] = {group_x, group_y, group_z};
    for (unsigned axis = 0; axis < 3; ++axis)
      record->work_item[axis] = std::uint64_t{group[axis]} * running.shape->items[axis] + local[axis];
    state.store(abi::failed_check::written);
  }
  running.leave();
}
