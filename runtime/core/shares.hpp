// How threads divide the parts of one command.
#pragma once

#include "core/support.hpp"

#include <algorithm>
#include <atomic>

namespace sheath::runtime {

/// Each thread starts in a region of its own, so that from one launch to the next it finds its data in its own cache.
/// Then it helps with the others, from the lowest on.
class shares {
public:
  /// The number of a thread that is not a worker. It may never come, so its region is the last.
  static constexpr unsigned guest = ~0U;

  void reset(std::uint64_t parts, unsigned threads) {
    parts_ = parts;
    regions_ = std::clamp<std::uint64_t>(parts, 1, std::min(threads, most_regions));
    region_size_ = divide_up(parts, regions_);
    divisor_ = 4 * divide_up(threads, regions_);
    for (unsigned region = 0; region < regions_; ++region)
      cursors_[region].next.store(region * region_size_, std::memory_order_relaxed);
  }

  /// Calls `run(first, last)` until no part is left.
  template <class Run>
  void take(unsigned thread, const Run &run) {
    take_from(thread == guest ? regions_ - 1 : thread % regions_, run);
    for (unsigned region = 0; region < regions_; ++region)
      take_from(region, run);
  }

private:
  static constexpr unsigned most_regions = 16;

  /// Shares shrink towards the end, so that the threads finish together.
  template <class Run>
  void take_from(unsigned region, const Run &run) {
    const std::uint64_t end = std::min(parts_, (region + 1) * region_size_);
    std::atomic<std::uint64_t> &next = cursors_[region].next;
    for (std::uint64_t first = next.load(std::memory_order_relaxed); first < end;) {
      const std::uint64_t last = first + divide_up(end - first, divisor_);
      if (next.compare_exchange_weak(first, last, std::memory_order_relaxed))
        run(std::exchange(first, last), last);
    }
  }

  struct alignas(64) cursor {
    std::atomic<std::uint64_t> next{0};
  };

  std::uint64_t parts_ = 0;
  std::uint64_t region_size_ = 0;
  unsigned regions_ = 0;
  unsigned divisor_ = 0;
  cursor cursors_[most_regions];
};

} // namespace sheath::runtime
