// sycl::sub_group: 32 consecutive work-items of a group, or fewer at the group's end.
#pragma once

#include <sheath/abi/launch.hpp>
#include <sycl/detail/exchange.hpp>
#include <sycl/detail/geometry.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;

  linear_id_type get_local_linear_id() const noexcept { return __sheath_lane(); }
  linear_id_type get_group_linear_id() const noexcept { return item_number_ / lanes; }
  linear_id_type get_group_linear_range() const noexcept { return (item_count_ + lanes - 1) / lanes; }
  linear_id_type get_local_linear_range() const noexcept {
    return __builtin_elementwise_min(item_count_ - get_group_linear_id() * lanes, lanes);
  }

  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  id<1> get_group_id() const noexcept { return get_group_linear_id(); }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  range<1> get_max_local_range() const noexcept { return lanes; }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // From the extension of SYCL 1.2.1.
  void barrier(access::fence_space /*fences*/ = access::fence_space::global_and_local) const {
    __sheath_sub_group_barrier(detail::all_lanes);
  }
#define SHEATH_SHUFFLE(name, source)                                                                                   \
  template <class T>                                                                                                   \
  T name(T value, id<1> given) const {                                                                                 \
    return detail::shuffle(detail::all_lanes, value, static_cast<unsigned>(source));                                   \
  }
  SHEATH_SHUFFLE(shuffle, given[0])
  SHEATH_SHUFFLE(shuffle_down, __sheath_lane() + given[0])
  SHEATH_SHUFFLE(shuffle_up, __sheath_lane() - given[0])
  SHEATH_SHUFFLE(shuffle_xor, __sheath_lane() ^ given[0])
#undef SHEATH_SHUFFLE

  friend bool operator==(const sub_group &a, const sub_group &b) {
    return a.get_group_linear_id() == b.get_group_linear_id();
  }
  friend bool operator!=(const sub_group &a, const sub_group &b) { return !(a == b); }

private:
  friend detail::inside;
  sub_group(unsigned item_number, unsigned item_count) : item_number_(item_number), item_count_(item_count) {}

  static constexpr unsigned lanes = sheath::abi::sub_group_size;
  unsigned item_number_;
  unsigned item_count_;
};

namespace detail {

template <int D>
sub_group this_sub_group() {
  return inside::make<sub_group>(item_number<D>(), item_count<D>());
}

} // namespace detail
} // namespace sycl
