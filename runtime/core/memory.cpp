// Allocating, freeing and pinning, and the checks of the ranges that copies and fills are given.
#include "core/deadline.hpp"
#include "core/quarantine.hpp"
#include "core/scheduler.hpp"

#include <bit>
#include <cstring>

namespace sheath::runtime {
namespace {

status settle(device &on) {
  const timed_wait limit("the wait before memory is freed or unpinned");
  return on.settle();
}

} // namespace

std::atomic<std::uint64_t> memory_epoch{0};

status allocate(allocation &request, std::size_t alignment) noexcept {
  request.start = nullptr;
  refuse_if_sealed("allocating memory");
  if (alignment != 0 && !std::has_single_bit(alignment))
    return fail(status::memory_allocation, "the alignment %zu is not a power of two", alignment);
  if (request.bytes > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2)
    return fail(status::memory_allocation, "%zu bytes are more than any device has", request.bytes);
  const timed_wait limit("allocating memory", driver_allowance);
  offer_for_reuse(request.bytes);
  SHEATH_TRY(release_retired());

  void *whole = nullptr;
  SHEATH_TRY(request.home->allocate(request, alignment, whole));
  add_block(request, whole);
  return status::success;
}

status deallocate(void *start, source_place where, bool holds_back) noexcept {
  SHEATH_TRY(flush_recording());
  block *freed = nullptr;
  SHEATH_TRY(mark_freed(start, where, freed));
  ++memory_epoch;
  device &home = *freed->visible.home;
  if (home.info.kind == backend::cpu && scheduler::defers())
    std::memset(start, 0xdd, freed->visible.bytes); // so that a missing wait before the free shows
  const status settled = settle(home);
  retire(*freed, holds_back);
  SHEATH_TRY(settled);
  const timed_wait limit("freeing memory", driver_allowance);
  return release_retired();
}

status free_memory(device &on, std::size_t &bytes) noexcept {
  const timed_wait limit("freeing memory", driver_allowance);
  release_held_memory();
  return on.free_memory(bytes);
}

status check_range(const void *start, std::size_t bytes, const char *use, source_place where) noexcept {
  extent found{};
  if (!find_extent(start, found) || found.kind != extent_kind::usm) {
    const std::size_t before = next_allocation(start) - address_of(start);
    if (bytes <= before)
      return status::success;
    return fail_at(where, status::invalid, "out of bounds: %s %zu bytes, from %zu before an allocation", use, bytes,
                   before);
  }
  if (found.is_freed)
    return fail_at(where, status::invalid, "use after free: %s %zu bytes of an allocation that was freed at %s", use,
                   bytes, place_text(found.freed_at).letters);
  const std::size_t offset = address_of(start) - found.start;
  if (offset <= found.bytes && bytes <= found.bytes - offset)
    return status::success;
  return fail_at(where, status::invalid, "out of bounds: %s %zu bytes, from byte %zu of an allocation of %zu", use,
                 bytes, offset, found.bytes);
}

status pin(device &on, const void *start, std::size_t bytes, void *&for_kernels) noexcept {
  refuse_if_sealed("pinning memory");
  SHEATH_TRY(flush_recording());
  const timed_wait limit("pinning memory", driver_allowance);
  SHEATH_TRY(on.pin(start, bytes, for_kernels));
  add_pinned(start, bytes);
  return status::success;
}

status unpin(device &on, const void *start, std::size_t bytes) noexcept {
  SHEATH_TRY(flush_recording());
  ++memory_epoch;
  remove_pinned(start, bytes);
  SHEATH_TRY(settle(on));
  const timed_wait limit("unpinning memory", driver_allowance);
  return on.unpin(start, bytes);
}

} // namespace sheath::runtime
