// The grid, a work-group, and sets of lanes of one sub-group, as objects.
#ifndef SHEATH_GROUPS_HPP
#define SHEATH_GROUPS_HPP

#include "geometry.hpp"
#include "warps.hpp"

#define SHEATH_GRID_BARRIER __attribute__((unavailable("SYCL has no barrier across the grid; split the kernel there")))

namespace sheath::groups {

class grid_group {
public:
  explicit grid_group(const sycl::nd_item<3> &item) : item_(item) {}

  unsigned long long num_blocks() const { return item_.get_group_range().size(); }
  unsigned long long block_rank() const { return item_.get_group_linear_id(); }
  unsigned long long num_threads() const { return item_.get_global_range().size(); }
  unsigned long long size() const { return num_threads(); }
  unsigned long long thread_rank() const {
    return block_rank() * item_.get_local_range().size() + item_.get_local_linear_id();
  }
  dim3 dim_blocks() const { return grid_size(item_); }
  dim3 group_dim() const { return grid_size(item_); }
  dim3 block_index() const { return sheath::block_index(item_); }
  void sync() const SHEATH_GRID_BARRIER;

private:
  sycl::nd_item<3> item_;
};

class thread_group {
public:
  /// `lanes` has a bit for each member, or is 0 for the whole work-group.
  thread_group(const sycl::nd_item<3> &item, unsigned lanes) : item_(item), lanes_(lanes) {}

  unsigned size() const { return lanes_ == 0 ? unsigned(item_.get_local_range().size()) : sycl::popcount(lanes_); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const {
    return lanes_ == 0 ? unsigned(item_.get_local_linear_id()) : sycl::popcount(lanes_ & ((1U << lane()) - 1));
  }

  void sync() const {
    if (lanes_ == 0)
      sycl::group_barrier(item_.get_group());
    else
      sync_lanes(item_, lanes_);
  }

  const sycl::nd_item<3> &item() const { return item_; }
  unsigned lanes() const { return lanes_; }

protected:
  unsigned lane() const { return portable::lane_of(item_); }

  sycl::nd_item<3> item_;
  unsigned lanes_;
};

class thread_block : public thread_group {
public:
  explicit thread_block(const sycl::nd_item<3> &item) : thread_group(item, 0) {}

  unsigned size() const { return unsigned(item_.get_local_range().size()); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return unsigned(item_.get_local_linear_id()); }
  void sync() const { sycl::group_barrier(item_.get_group()); }
  dim3 group_index() const { return block_index(item_); }
  dim3 thread_index() const { return sheath::thread_index(item_); }
  dim3 group_dim() const { return block_size(item_); }
  dim3 dim_threads() const { return block_size(item_); }
};

/// Any lanes of a sub-group, ranked in their order.
class coalesced_group : public thread_group {
public:
  coalesced_group(const sycl::nd_item<3> &item, unsigned lanes, unsigned part = 0, unsigned parts = 1)
      : thread_group(item, lanes), part_(part), parts_(parts) {}

  unsigned meta_group_rank() const { return part_; }
  unsigned meta_group_size() const { return parts_; }

  void sync() const { sync_lanes(item_, lanes_); }
  int any(int predicate) const { return any_lane(item_, lanes_, predicate); }
  int all(int predicate) const { return all_lanes(item_, lanes_, predicate); }
  unsigned ballot(int predicate) const { return by_rank(sheath::ballot(item_, lanes_, predicate)); }

  template <class T>
  unsigned match_any(T value) const {
    return by_rank(match_lanes(item_, lanes_, value));
  }
  template <class T>
  T shfl(T value, unsigned source) const {
    return T(shuffle(item_, lanes_, value, int(sycl::ctz(from_rank(source % size())))));
  }
  template <class T>
  T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() >= delta ? thread_rank() - delta : thread_rank());
  }
  template <class T>
  T shfl_down(T value, unsigned delta) const {
    return shfl(value, delta < size() - thread_rank() ? thread_rank() + delta : thread_rank());
  }

  /// The lanes of the members of this rank and above.
  unsigned from_rank(unsigned rank) const {
    unsigned rest = lanes_;
    for (unsigned i = 0; i < rank && rest != 0; ++i)
      rest &= rest - 1;
    return rest;
  }

private:
  unsigned by_rank(unsigned some_lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = lanes_, rank = 0; rest != 0; rest &= rest - 1, ++rank)
      ranks |= (some_lanes >> sycl::ctz(rest) & 1) << rank;
    return ranks;
  }

  unsigned part_, parts_;
};

/// `Width` neighbouring lanes.
template <unsigned Width>
class narrow_tile : public coalesced_group {
public:
  narrow_tile(const sycl::nd_item<3> &item, unsigned parent_rank, unsigned parent_size)
      : coalesced_group(item, ~0U >> (32 - Width) << (portable::lane_of(item) & ~(Width - 1)), parent_rank / Width,
                        (parent_size + Width - 1) / Width) {}

  static constexpr unsigned size() { return Width; }
  static constexpr unsigned num_threads() { return Width; }
  unsigned thread_rank() const { return unsigned(item_.get_local_linear_id()) % Width; }
  unsigned ballot(int predicate) const { return sheath::ballot(item_, lanes_, predicate) >> (lane() & ~(Width - 1)); }

  template <class T>
  T shfl(T value, int source) const {
    return T(shuffle(item_, lanes_, value, source, Width));
  }
  template <class T>
  T shfl_up(T value, unsigned delta) const {
    return T(shuffle_up(item_, lanes_, value, delta, Width));
  }
  template <class T>
  T shfl_down(T value, unsigned delta) const {
    return T(shuffle_down(item_, lanes_, value, delta, Width));
  }
  template <class T>
  T shfl_xor(T value, unsigned bits) const {
    return T(shuffle_xor(item_, lanes_, value, int(bits), Width));
  }
};

inline grid_group this_grid(const sycl::nd_item<3> &item) { return grid_group(item); }
inline thread_block this_thread_block(const sycl::nd_item<3> &item) { return thread_block(item); }
inline coalesced_group coalesced_threads(const sycl::nd_item<3> &item) { return {item, active_lanes(item)}; }

template <class Group>
void sync(const Group &group) {
  group.sync();
}
void sync(const grid_group &) SHEATH_GRID_BARRIER;

/// `width` is a power of two, and at most 32.
inline coalesced_group tiled_partition(const thread_group &parent, unsigned width) {
  const unsigned rank = parent.thread_rank(), first = rank & ~(width - 1), size = parent.size();
  const unsigned count = sycl::min(width, size - first);
  const coalesced_group members(parent.item(), parent.lanes());
  const unsigned lanes = parent.lanes() == 0 ? ~0U >> (32 - count) << first % 32
                                             : members.from_rank(first) & ~members.from_rank(first + count);
  return {parent.item(), lanes, rank / width, (size + width - 1) / width};
}

/// The members that give the same label.
template <class Label>
coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
  const unsigned lanes = match_lanes(parent.item(), parent.lanes(), label), lane = portable::lane_of(parent.item());
  const unsigned leaders = ballot(parent.item(), parent.lanes(), sycl::ctz(lanes) == lane);
  return {parent.item(), lanes, sycl::popcount(leaders & ((1U << sycl::ctz(lanes)) - 1)), sycl::popcount(leaders)};
}

inline coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
  const unsigned all = ballot(parent.item(), parent.lanes(), 1), set = ballot(parent.item(), parent.lanes(), predicate);
  const bool is_split = set != 0 && set != all;
  return {parent.item(), predicate ? set : all & ~set, is_split && predicate ? 1U : 0U, is_split ? 2U : 1U};
}

} // namespace sheath::groups

#undef SHEATH_GRID_BARRIER

#endif
