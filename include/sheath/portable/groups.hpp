// A work-group, and tiles of up to 32 of its work-items, as objects.
// Provides: groups
#ifndef SHEATH_GROUPS_HPP
#define SHEATH_GROUPS_HPP

#include "geometry.hpp"
#include "warps.hpp"

namespace sheath::groups {

class thread_group {
public:
  /// A `width` of 0 stands for the whole work-group.
  thread_group(const sycl::nd_item<3> &item, unsigned width, unsigned parent_width)
      : item_(item), width_(width), parent_width_(parent_width) {}

  unsigned size() const { return size_of(width_); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return rank_in(width_); }

  void sync() const {
    if (width_ == 0)
      sycl::group_barrier(item_.get_group());
    else
      sync_lanes(item_, mask());
  }

  template <class Tile>
  Tile tile(unsigned width) const {
    return Tile(item_, width, width_);
  }

protected:
  unsigned size_of(unsigned width) const { return width != 0 ? width : unsigned(item_.get_local_range().size()); }
  unsigned rank_in(unsigned width) const { return unsigned(item_.get_local_linear_id()) & (width - 1); }
  unsigned first_lane() const { return portable::lane_of(item_) & ~(width_ - 1); }
  unsigned mask() const { return width_ == 32 ? ~0U : ((1U << width_) - 1) << first_lane(); }

  sycl::nd_item<3> item_;
  unsigned width_;
  unsigned parent_width_;
};

class thread_block : public thread_group {
public:
  explicit thread_block(const sycl::nd_item<3> &item) : thread_group(item, 0, 0) {}

  void sync() const { sycl::group_barrier(item_.get_group()); }
  dim3 group_index() const { return block_index(item_); }
  dim3 thread_index() const { return sheath::thread_index(item_); }
  dim3 group_dim() const { return block_size(item_); }
  dim3 dim_threads() const { return block_size(item_); }
};

template <unsigned Width, class Parent = void>
class thread_block_tile : public thread_group {
  static_assert(Width <= 32, "a tile is at most one sub-group");

public:
  using thread_group::thread_group;

  static constexpr unsigned size() { return Width; }
  static constexpr unsigned num_threads() { return Width; }
  unsigned meta_group_rank() const { return rank_in(parent_width_) / Width; }
  unsigned meta_group_size() const { return (size_of(parent_width_) + Width - 1) / Width; }

  void sync() const { sync_lanes(item_, mask()); }
  int any(int predicate) const { return any_lane(item_, mask(), predicate); }
  int all(int predicate) const { return all_lanes(item_, mask(), predicate); }
  unsigned ballot(int predicate) const { return sheath::ballot(item_, mask(), predicate) >> first_lane(); }

  template <class T>
  T shfl(T value, int source) const {
    return T(shuffle(item_, mask(), value, source, Width));
  }
  template <class T>
  T shfl_up(T value, unsigned delta) const {
    return T(shuffle_up(item_, mask(), value, delta, Width));
  }
  template <class T>
  T shfl_down(T value, unsigned delta) const {
    return T(shuffle_down(item_, mask(), value, delta, Width));
  }
  template <class T>
  T shfl_xor(T value, unsigned bits) const {
    return T(shuffle_xor(item_, mask(), value, int(bits), Width));
  }
};

inline thread_block this_thread_block(const sycl::nd_item<3> &item) { return thread_block(item); }

template <class Group>
void sync(const Group &group) {
  group.sync();
}

template <unsigned Width>
thread_block_tile<Width> tiled_partition(const thread_group &parent) {
  return parent.tile<thread_block_tile<Width>>(Width);
}

inline thread_group tiled_partition(const thread_group &parent, unsigned width) {
  return parent.tile<thread_group>(width);
}

/// Combines in a butterfly, widest exchange first, which fixes the rounding.
template <unsigned Width, class Parent, class T, class Operation>
auto reduce(const thread_block_tile<Width, Parent> &tile, T value, Operation combine) {
  decltype(combine(value, value)) total = value;
  for (unsigned bits = Width / 2; bits > 0; bits /= 2)
    total = combine(total, tile.shfl_xor(total, bits));
  return total;
}

#define SHEATH_COMBINER(name, result)                                                                                  \
  template <class T>                                                                                                   \
  struct name {                                                                                                        \
    T operator()(T a, T b) const { return result; }                                                                    \
  };
SHEATH_COMBINER(plus, a + b)
SHEATH_COMBINER(less, b < a ? b : a)
SHEATH_COMBINER(greater, a < b ? b : a)
SHEATH_COMBINER(bit_and, a &b)
SHEATH_COMBINER(bit_or, a | b)
SHEATH_COMBINER(bit_xor, a ^ b)
#undef SHEATH_COMBINER

} // namespace sheath::groups

#endif
