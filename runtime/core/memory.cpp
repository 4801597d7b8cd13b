// The table of USM allocations.
#include "core/device.hpp"
#include "core/scheduler.hpp"

#include <bit>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>

namespace sheath::runtime {
namespace {

struct entry {
  allocation visible;
  void *block;
};

/// Freed by the program, but a command submitted up to `serial` may still use it.
struct retired_entry {
  entry memory;
  std::uint64_t serial;
};

struct allocation_table {
  std::mutex lock;
  std::map<std::uintptr_t, entry> live;
  std::deque<retired_entry> retired;
};

status release_retired() {
  allocation_table &table = immortal<allocation_table>();
  for (;;) {
    std::unique_lock lock(table.lock);
    if (table.retired.empty() || !scheduler::finished_up_to(table.retired.front().serial))
      return status::success;
    const entry gone = table.retired.front().memory;
    table.retired.pop_front();
    lock.unlock();
    SHEATH_TRY(gone.visible.home->release(gone.visible.kind, gone.block));
  }
}

} // namespace

std::atomic<std::uint64_t> memory_epoch{0};

status allocate(allocation &request, std::size_t alignment) noexcept {
  request.start = nullptr;
  if (alignment != 0 && !std::has_single_bit(alignment))
    return fail(status::memory_allocation, "the alignment %zu is not a power of two", alignment);
  if (request.bytes > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2)
    return fail(status::memory_allocation, "%zu bytes are more than any device has", request.bytes);
  SHEATH_TRY(release_retired());

  void *block = nullptr;
  SHEATH_TRY(request.home->allocate(request, alignment, block));
  allocation_table &table = immortal<allocation_table>();
  const std::scoped_lock lock(table.lock);
  table.live[address_of(request.start)] = {request, block};
  return status::success;
}

status deallocate(void *start) noexcept {
  SHEATH_TRY(flush_recording());
  allocation_table &table = immortal<allocation_table>();
  {
    const std::scoped_lock lock(table.lock);
    const auto found = table.live.find(address_of(start));
    if (found == table.live.end())
      return fail(status::invalid, "%p is not the start of a live USM allocation, so it cannot be freed", start);
    const allocation &freed = found->second.visible;
    if (freed.home->info.kind == backend::cpu && scheduler::defers())
      std::memset(start, 0xdd, freed.bytes); // so that a missing wait before the free shows
    table.retired.push_back({found->second, scheduler::last_serial()});
    table.live.erase(found);
  }
  ++memory_epoch;
  return release_retired();
}

bool find_allocation(const void *inside, allocation &found) noexcept {
  allocation_table &table = immortal<allocation_table>();
  const std::scoped_lock lock(table.lock);
  auto after = table.live.upper_bound(address_of(inside));
  if (after == table.live.begin())
    return false;
  found = (--after)->second.visible;
  return address_of(inside) - after->first < found.bytes;
}

status pin(device &on, const void *start, std::size_t bytes, void *&for_kernels) noexcept {
  SHEATH_TRY(flush_recording());
  return on.pin(start, bytes, for_kernels);
}

status unpin(device &on, const void *start, std::size_t bytes) noexcept {
  SHEATH_TRY(flush_recording());
  ++memory_epoch;
  return on.unpin(start, bytes);
}

} // namespace sheath::runtime
