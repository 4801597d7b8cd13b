// Tiles of a work-group. One of more than 32 work-items meets through local memory that the kernel sets aside.
#ifndef SHEATH_TILES_HPP
#define SHEATH_TILES_HPP

#include "groups.hpp"

namespace sheath::groups {

struct tile_memory {
  unsigned arrivals[32];                    ///< for each tile of each width; they only grow
  alignas(16) unsigned char values[32][32]; ///< for each sub-group
};

template <unsigned MostItems = 1024>
struct block_tile_memory : tile_memory {};

struct block_with_memory : thread_block {
  tile_memory *memory;
};

/// All work-items of the group must call it.
inline block_with_memory this_thread_block(const sycl::nd_item<3> &item, tile_memory &memory) {
  const thread_block block(item);
  if (block.thread_rank() < 32)
    memory.arrivals[block.thread_rank()] = 0;
  block.sync();
  return {block, &memory};
}

template <unsigned Width>
class wide_tile {
public:
  wide_tile(const sycl::nd_item<3> &item, tile_memory *scratch, unsigned parent_size)
      : memory(scratch), item_(item), parent_size_(parent_size) {}

  static constexpr unsigned size() { return Width; }
  static constexpr unsigned num_threads() { return Width; }
  unsigned thread_rank() const { return unsigned(item_.get_local_linear_id()) % Width; }
  unsigned meta_group_rank() const { return unsigned(item_.get_local_linear_id()) % parent_size_ / Width; }
  unsigned meta_group_size() const { return (parent_size_ + Width - 1) / Width; }
  const sycl::nd_item<3> &item() const { return item_; }

  /// Standard SYCL lets no sub-group wait for another, so there every tile of the group must make the call.
  void sync() const {
#ifdef __SHEATH__
    sync_lanes(item_);
    if (portable::lane_of(item_) == 0) {
      const sycl::atomic_ref<unsigned, sycl::memory_order::acq_rel, sycl::memory_scope::work_group> arrivals(
          memory->arrivals[(1024 + item_.get_local_linear_id()) / Width]);
      const unsigned round = arrivals.fetch_add(1) / (Width / 32);
      while (arrivals.load() / (Width / 32) == round) {
      }
    }
    sync_lanes(item_);
#else
    sycl::group_barrier(item_.get_group());
#endif
  }

  /// Combines the values that one lane of each sub-group gives, for the first `count` sub-groups. `count` is not 0.
  template <class T, class Operation>
  T across(T value, bool gives, Operation combine, unsigned count = Width / 32) const {
    static_assert(sizeof(T) <= sizeof memory->values[0], "this value is too large for a collective");
    const unsigned own = unsigned(item_.get_local_linear_id()) / 32, first = own & ~(Width / 32 - 1);
    if (gives)
      *reinterpret_cast<T *>(memory->values[own]) = value;
    sync();
    T total = *reinterpret_cast<const T *>(memory->values[first]);
    for (unsigned i = 1; i < count; ++i)
      total = combine(total, *reinterpret_cast<const T *>(memory->values[first + i]));
    sync();
    return total;
  }

  int any(int predicate) const {
    return across(any_lane(item_, ~0U, predicate), thread_rank() % 32 == 0, [](int a, int b) { return a | b; });
  }
  int all(int predicate) const { return any(predicate == 0) == 0; }

  /// `source` is the same for all.
  template <class T>
  T shfl(T value, unsigned source) const {
    source %= Width;
    return across(value, thread_rank() % 32 == source % 32, [](T, T later) { return later; }, source / 32 + 1);
  }

  tile_memory *memory;

private:
  sycl::nd_item<3> item_;
  unsigned parent_size_;
};

template <unsigned Width>
using plain_tile = std::conditional_t<(Width <= 32), narrow_tile<Width>, wide_tile<Width>>;

template <unsigned Width, class Parent = void>
struct thread_block_tile : plain_tile<Width> {
  thread_block_tile(const plain_tile<Width> &tile) : plain_tile<Width>(tile) {}
};

template <class Group, class = void>
inline constexpr bool has_memory = false;
template <class Group>
inline constexpr bool has_memory<Group, std::void_t<decltype(Group::memory)>> = true;

template <unsigned Width, class Parent>
thread_block_tile<Width> tiled_partition(const Parent &parent) {
  static_assert(Width <= 32 || has_memory<Parent>,
                "a tile of more than 32 needs memory; give this_thread_block a block_tile_memory");
  if constexpr (Width <= 32)
    return narrow_tile<Width>(parent.item(), parent.thread_rank(), parent.size());
  else
    return wide_tile<Width>(parent.item(), parent.memory, parent.size());
}

} // namespace sheath::groups

#endif
