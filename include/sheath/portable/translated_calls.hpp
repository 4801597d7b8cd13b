// The functions that code from SYCLomatic took from its helper library.
// Provides: translated
#ifndef SHEATH_TRANSLATED_CALLS_HPP
#define SHEATH_TRANSLATED_CALLS_HPP

#include "device_info.hpp"
#include "pitched.hpp"
#include "timing.hpp"

#include <vector>

namespace sheath::translated {

class device_info {
public:
  device_info() : known_(chosen_properties()) {}

  const char *get_name() const { return known_.name; }
  int get_major_version() const { return known_.major; }
  int get_minor_version() const { return known_.minor; }
  int get_integrated() const { return known_.integrated; }
  bool get_host_unified_memory() const { return known_.integrated != 0; }
  int get_max_compute_units() const { return known_.multiProcessorCount; }
  int get_max_clock_frequency() const { return known_.clockRate; }
  int get_max_work_group_size() const { return known_.maxThreadsPerBlock; }
  int get_max_sub_group_size() const { return known_.warpSize; }
  int get_max_work_items_per_compute_unit() const { return known_.maxThreadsPerMultiProcessor; }
  int get_max_register_size_per_work_group() const { return known_.regsPerBlock; }
  unsigned get_memory_clock_rate() const { return unsigned(known_.memoryClockRate); }
  unsigned get_memory_bus_width() const { return unsigned(known_.memoryBusWidth); }
  unsigned get_global_mem_cache_size() const { return unsigned(known_.l2CacheSize); }
  std::size_t get_global_mem_size() const { return known_.totalGlobalMem; }
  std::size_t get_local_mem_size() const { return known_.sharedMemPerBlock; }
  void set_major_version(int version) { known_.major = version; }
  void set_minor_version(int version) { known_.minor = version; }

private:
  device_properties known_;
};

/// A command group that only takes its turn, after these events.
inline auto barrier_after(std::vector<sycl::event> earlier = {}) {
  return [earlier = std::move(earlier)](sycl::handler &group) {
    group.depends_on(earlier);
#ifndef __SHEATH__
    group.host_task([] {});
#endif
  };
}

/// Makes `point` an event that follows the queue's work, or all work for the default queue, and whose time can be read.
inline void mark(sycl::event *point, stream queue = nullptr) {
  portable::queues &all = portable::all_queues();
  static auto *const timed = new sycl::queue(
      all.context, all.device, {sycl::property::queue::in_order{}, sycl::property::queue::enable_profiling{}});
  if (queue == nullptr || *queue == all.main)
    portable::wait_for_streams(false);
  *point = portable::pass_after(*timed, portable::pass_after(queue == nullptr ? all.main : *queue, {}));
}

inline void *allocate(std::size_t bytes, const sycl::queue & /*queue*/ = default_queue()) {
  void *memory = nullptr;
  require(malloc_device(&memory, bytes));
  return memory;
}

inline void *allocate(std::size_t &pitch, std::size_t row_bytes, std::size_t rows,
                      const sycl::queue & /*queue*/ = default_queue()) {
  void *memory = nullptr;
  require(malloc_pitched(&memory, &pitch, row_bytes, rows));
  return memory;
}

// Collectives of a whole sub-group, in sections of `width`. A lane whose source lies outside keeps its own value.

template <class T>
T shift_left(const sycl::sub_group &lanes, T value, unsigned delta, int width = 32) {
  const unsigned lane = lanes.get_local_linear_id();
  return sycl::select_from_group(lanes, value, lane % width + delta < unsigned(width) ? lane + delta : lane);
}

template <class T>
T shift_right(const sycl::sub_group &lanes, T value, unsigned delta, int width = 32) {
  const unsigned lane = lanes.get_local_linear_id();
  return sycl::select_from_group(lanes, value, lane % width >= delta ? lane - delta : lane);
}

template <class T>
T select(const sycl::sub_group &lanes, T value, int source, int width = 32) {
  const unsigned lane = lanes.get_local_linear_id();
  return sycl::select_from_group(lanes, value, lane - lane % width + unsigned(source) % width);
}

template <class T>
T permute(const sycl::sub_group &lanes, T value, unsigned bits, int width = 32) {
  const unsigned lane = lanes.get_local_linear_id(), source = lane ^ bits;
  return sycl::select_from_group(lanes, value, source / width == lane / width ? source : lane);
}

/// Equal sections of a work-group, of which the last may be short.
template <int Dimensions = 3>
class section {
public:
  section(const sycl::nd_item<Dimensions> &item, const sycl::group<Dimensions> &whole, unsigned size)
      : rank_(unsigned(item.get_local_linear_id())), total_(unsigned(whole.get_local_linear_range())), size_(size) {}

  unsigned get_local_linear_id() const { return rank_ % size_; }
  unsigned get_group_linear_id() const { return rank_ / size_; }
  unsigned get_local_linear_range() const { return sycl::min(size_, total_ - rank_ / size_ * size_); }
  unsigned get_group_linear_range() const { return (total_ + size_ - 1) / size_; }

private:
  unsigned rank_, total_, size_;
};

} // namespace sheath::translated

#endif
