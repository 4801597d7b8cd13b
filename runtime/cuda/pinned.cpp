#include "cuda/pinned.hpp"

#include "core/heap.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <unistd.h>

namespace sheath::runtime::cuda {
namespace {

struct registration {
  std::uintptr_t start;
  unsigned users;
};

struct registry {
  std::mutex lock;
  std::map<std::uintptr_t, registration, std::less<>, heap_allocator<std::pair<const std::uintptr_t, registration>>>
      by_end;

  run run_at(std::uintptr_t start, std::size_t bytes) const {
    const auto next = by_end.upper_bound(start);
    if (next == by_end.end())
      return {bytes, false};
    const bool inside = next->second.start <= start;
    return {std::min(bytes, (inside ? next->first : next->second.start) - start), inside};
  }

  status release(std::uintptr_t start, std::uintptr_t end) {
    status outcome = status::success;
    for (auto each = by_end.upper_bound(start); start < end && each != by_end.end() && each->second.start < end;) {
      if (--each->second.users != 0) {
        ++each;
        continue;
      }
      if (const result code = driver.unregister_host(each->second.start); code != ok)
        outcome = check_unless_gone(code, "unpinning memory");
      each = by_end.erase(each);
    }
    return outcome;
  }
};

std::pair<std::uintptr_t, std::uintptr_t> pages_of(std::uintptr_t start, std::size_t bytes) {
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  return {start / page * page, round_up(start + bytes, page)};
}

} // namespace

status pin_pages(std::uintptr_t start, std::size_t bytes) {
  registry &all = immortal<registry>();
  const std::scoped_lock lock(all.lock);
  const auto [first, end] = pages_of(start, bytes);
  for (std::uintptr_t at = first; at < end;) {
    const run next = all.run_at(at, end - at);
    if (next.pinned) {
      ++all.by_end.upper_bound(at)->second.users;
    } else if (const result code = driver.register_host(at, next.bytes, portable_and_mapped); code == ok) {
      all.by_end[at + next.bytes] = {at, 1};
    } else {
      (void)all.release(first, at);
      return check(code, "pinning memory");
    }
    at += next.bytes;
  }
  return status::success;
}

status unpin_pages(std::uintptr_t start, std::size_t bytes) {
  registry &all = immortal<registry>();
  const std::scoped_lock lock(all.lock);
  const auto [first, end] = pages_of(start, bytes);
  return all.release(first, end);
}

run pinned_run(std::uintptr_t start, std::size_t bytes) {
  registry &all = immortal<registry>();
  const std::scoped_lock lock(all.lock);
  return all.run_at(start, bytes);
}

} // namespace sheath::runtime::cuda
