// Collectives of some lanes of a 32-lane sub-group. `mask` has a bit for each lane that makes the call.
// Provides: shuffle shuffle_up shuffle_down shuffle_xor ballot any_lane all_lanes sync_lanes match_lanes
// Provides: active_lanes same_in_lanes match_all_lanes reduce_lanes count_in_group any_in_group all_in_group
// Provides: in_whole_warps
#ifndef SHEATH_WARPS_HPP
#define SHEATH_WARPS_HPP

#include "core.hpp"

#include <cstring>

#if defined(__SHEATH__) && defined(__SYCL_DEVICE_ONLY__)
#define SHEATH_MASKED_COLLECTIVES
#endif

namespace sheath {
namespace portable {

inline unsigned lane_of(const sycl::nd_item<3> &item) { return unsigned(item.get_sub_group().get_local_linear_id()); }

/// Narrow integers and enumerations are promoted, as the original overloads did.
template <class T>
using promoted = typename std::conditional_t<std::is_class_v<T>, std::common_type<T>, std::common_type<T, int>>::type;

template <class T>
T from_lane([[maybe_unused]] const sycl::nd_item<3> &item, [[maybe_unused]] unsigned mask, T value, unsigned source) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  std::memcpy(words, &value, sizeof(T));
  for (unsigned &word : words)
#ifdef SHEATH_MASKED_COLLECTIVES
    word = __sheath_shuffle(mask, word, source);
#else
    word = sycl::select_from_group(item.get_sub_group(), word, source);
#endif
  std::memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

} // namespace portable

/// The shape of a kernel that uses its sub-groups. Where they would not be the original's, the launch is a fault.
inline sycl::nd_range<3> in_whole_warps(const sycl::nd_range<3> &shape) {
#ifndef __SHEATH__
  const sycl::range<3> size = shape.get_local_range();
  static const bool ends_with_each_row = chosen_device().is_cpu();
  if (ends_with_each_row && size[2] % 32 != 0 && size[0] * size[1] > 1)
    fail("on this device a sub-group ends with each row of its group; make the block's x a multiple of 32, or build "
         "with sheath++");
#endif
  return shape;
}

// `width` cuts the sub-group into sections. A lane whose source lies outside its section keeps its own value.

template <class T>
auto shuffle(const sycl::nd_item<3> &item, unsigned mask, T value, int source, int width = 32) {
  const unsigned last = unsigned(width) - 1;
  const unsigned lane = (portable::lane_of(item) & ~last) | (unsigned(source) & last);
  return portable::from_lane<portable::promoted<T>>(item, mask, value, lane);
}

template <class T>
auto shuffle_up(const sycl::nd_item<3> &item, unsigned mask, T value, unsigned delta, int width = 32) {
  const unsigned lane = portable::lane_of(item);
  const bool inside = (lane & (unsigned(width) - 1)) >= delta % 32;
  return portable::from_lane<portable::promoted<T>>(item, mask, value, inside ? lane - delta % 32 : lane);
}

template <class T>
auto shuffle_down(const sycl::nd_item<3> &item, unsigned mask, T value, unsigned delta, int width = 32) {
  const unsigned lane = portable::lane_of(item);
  const bool inside = (lane & (unsigned(width) - 1)) + delta % 32 < unsigned(width);
  return portable::from_lane<portable::promoted<T>>(item, mask, value, inside ? lane + delta % 32 : lane);
}

/// This one may also read from an earlier section.
template <class T>
auto shuffle_xor(const sycl::nd_item<3> &item, unsigned mask, T value, int bits, int width = 32) {
  const unsigned lane = portable::lane_of(item);
  const unsigned source = lane ^ (unsigned(bits) % 32);
  const bool inside = source <= (lane | (unsigned(width) - 1));
  return portable::from_lane<portable::promoted<T>>(item, mask, value, inside ? source : lane);
}

inline unsigned ballot([[maybe_unused]] const sycl::nd_item<3> &item, unsigned mask, int predicate) {
#ifdef SHEATH_MASKED_COLLECTIVES
  return __sheath_ballot(mask, unsigned(predicate));
#else
  const unsigned own = predicate != 0 ? mask & (1U << portable::lane_of(item)) : 0U;
  return sycl::reduce_over_group(item.get_sub_group(), own, sycl::bit_or<unsigned>());
#endif
}

inline int any_lane(const sycl::nd_item<3> &item, unsigned mask, int predicate) {
  return ballot(item, mask, predicate) != 0 ? 1 : 0;
}

inline int all_lanes(const sycl::nd_item<3> &item, unsigned mask, int predicate) {
  return ballot(item, mask, predicate == 0 ? 1 : 0) == 0 ? 1 : 0;
}

/// The lanes that make this call together. Under another compiler, all lanes of the sub-group must make it.
inline unsigned active_lanes([[maybe_unused]] const sycl::nd_item<3> &item) {
#ifdef SHEATH_MASKED_COLLECTIVES
  return __sheath_active_lanes();
#else
  return ballot(item, ~0U, 1);
#endif
}

inline int same_in_lanes(const sycl::nd_item<3> &item, unsigned mask, int predicate) {
  const unsigned votes = ballot(item, mask, predicate);
  return votes == ballot(item, mask, 1) || votes == 0 ? 1 : 0;
}

/// The lanes whose `value` has the same bits as this one's.
template <class T>
unsigned match_lanes(const sycl::nd_item<3> &item, unsigned mask, T value) {
  using bits = std::conditional_t<sizeof(portable::promoted<T>) == 8, unsigned long long, unsigned>;
  const auto own = sycl::bit_cast<bits>(portable::promoted<T>(value));
  unsigned same = 0;
  for (unsigned left = ballot(item, mask, 1); left != 0;) {
    const bool matches = portable::from_lane(item, mask, own, sycl::ctz(left)) == own;
    const unsigned peers = ballot(item, mask, matches);
    same = matches ? peers : same;
    left &= ~peers;
  }
  return same;
}

template <class T>
unsigned match_all_lanes(const sycl::nd_item<3> &item, unsigned mask, T value, int *all_match) {
  *all_match = match_lanes(item, mask, value) == ballot(item, mask, 1) ? 1 : 0;
  return *all_match != 0 ? mask : 0;
}

/// Combines the lanes' integers with one of SYCL's function objects.
template <template <class> class Operation, class T>
auto reduce_lanes(const sycl::nd_item<3> &item, unsigned mask, T value) {
  using integer = portable::promoted<T>;
  const Operation<integer> combine;
  unsigned left = ballot(item, mask, 1);
  integer total = value;
  if (left == ~0U) {
    for (unsigned bits = 16; bits > 0; bits /= 2)
      total = combine(total, portable::from_lane(item, mask, total, portable::lane_of(item) ^ bits));
    return total;
  }
  total = portable::from_lane<integer>(item, mask, value, sycl::ctz(left));
  while ((left &= left - 1) != 0)
    total = combine(total, portable::from_lane<integer>(item, mask, value, sycl::ctz(left)));
  return total;
}

inline void sync_lanes([[maybe_unused]] const sycl::nd_item<3> &item, [[maybe_unused]] unsigned mask = ~0U) {
#ifdef SHEATH_MASKED_COLLECTIVES
  __sheath_sub_group_barrier(mask);
#else
  sycl::group_barrier(item.get_sub_group());
#endif
}

/// A barrier of the whole group that counts the work-items whose `predicate` holds.
inline int count_in_group(const sycl::nd_item<3> &item, int predicate) {
  sycl::group_barrier(item.get_group());
  return sycl::reduce_over_group(item.get_group(), predicate != 0 ? 1 : 0, sycl::plus<int>());
}

inline int any_in_group(const sycl::nd_item<3> &item, int predicate) {
  return count_in_group(item, predicate) != 0 ? 1 : 0;
}

inline int all_in_group(const sycl::nd_item<3> &item, int predicate) {
  return count_in_group(item, predicate == 0 ? 1 : 0) == 0 ? 1 : 0;
}

} // namespace sheath

#undef SHEATH_MASKED_COLLECTIVES

#endif
