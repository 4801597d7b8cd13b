// Votes, reductions and scans over the work-items of a group or a sub-group. Every device combines values in the same
// order, so sums of reals agree to the bit.
#pragma once

#include <sycl/functional.hpp>
#include <sycl/group_functions.hpp>

namespace sycl {
namespace detail {

/// Calls `step` with 1, 2, 4, 8 and 16.
template <class Step>
void for_each_distance(const Step &step) {
  step(1U);
  step(2U);
  step(4U);
  step(8U);
  step(16U);
}

/// Each lane gets the combination of the values from lane 0 to its own.
template <class T, class Operation>
T scan_lanes(T value, const Operation &combine) {
  for_each_distance([&](unsigned distance) {
    const T before = shuffle(all_lanes, value, __sheath_lane() - distance);
    if (__sheath_lane() >= distance)
      value = combine(before, value);
  });
  return value;
}

/// The combination of the sub-groups before number `end`, or `scanned` if there is none. That is from `scan_lanes`.
template <class T, class Operation>
T total_before(const sub_group &own, unsigned end, const T &scanned, const Operation &combine) {
  const bool is_last = own.get_local_linear_id() + 1 == own.get_local_linear_range();
  return combine_offers(scanned, is_last, own.get_group_linear_id(), own.get_group_linear_range(), end, combine);
}

} // namespace detail

template <class Group, class T, class Operation, detail::when_group<Group> = 0>
T reduce_over_group(Group all, T value, Operation combine) {
  const T scanned = detail::scan_lanes(value, combine);
  if constexpr (detail::is_sub_group<Group>) {
    return group_broadcast(all, scanned, all.get_local_linear_range() - 1);
  } else {
    const sub_group own = detail::this_sub_group<Group::dimensions>();
    return detail::total_before(own, own.get_group_linear_range(), scanned, combine);
  }
}

template <class Group, class V, class T, class Operation, detail::when_group<Group> = 0>
T reduce_over_group(Group all, V value, T initial, Operation combine) {
  return combine(initial, reduce_over_group(all, T(value), combine));
}

template <class Group, class T, class Operation, detail::when_group<Group> = 0>
T inclusive_scan_over_group(Group /*all*/, T value, Operation combine) {
  const T scanned = detail::scan_lanes(value, combine);
  if constexpr (detail::is_sub_group<Group>) {
    return scanned;
  } else {
    const sub_group own = detail::this_sub_group<Group::dimensions>();
    const T before = detail::total_before(own, own.get_group_linear_id(), scanned, combine);
    return own.get_group_linear_id() == 0 ? scanned : T(combine(before, scanned));
  }
}

template <class Group, class V, class Operation, class T, detail::when_group<Group> = 0>
T inclusive_scan_over_group(Group all, V value, Operation combine, T initial) {
  return combine(initial, inclusive_scan_over_group(all, T(value), combine));
}

template <class Group, class V, class T, class Operation, detail::when_group<Group> = 0>
T exclusive_scan_over_group(Group /*all*/, V value, T initial, Operation combine) {
  const T scanned = detail::scan_lanes(T(value), combine);
  const T in_lanes_before = detail::shuffle(detail::all_lanes, scanned, __sheath_lane() - 1);
  if constexpr (!detail::is_sub_group<Group>) {
    const sub_group own = detail::this_sub_group<Group::dimensions>();
    const T before = detail::total_before(own, own.get_group_linear_id(), scanned, combine);
    if (own.get_group_linear_id() != 0)
      initial = combine(initial, before);
  }
  return __sheath_lane() == 0 ? initial : T(combine(initial, in_lanes_before));
}

template <class Group, class T, class Operation, detail::when_group<Group> = 0>
T exclusive_scan_over_group(Group all, T value, Operation combine) {
  return exclusive_scan_over_group(all, value, known_identity_v<Operation, T>, combine);
}

template <class Group, detail::when_group<Group> = 0>
bool any_of_group(Group /*all*/, bool holds) {
  unsigned votes = __sheath_ballot(detail::all_lanes, holds);
  if constexpr (!detail::is_sub_group<Group>) {
    const sub_group own = detail::this_sub_group<Group::dimensions>();
    votes = detail::total_before(own, own.get_group_linear_range(), votes, bit_or<unsigned>());
  }
  return votes != 0;
}

template <class Group, detail::when_group<Group> = 0>
bool all_of_group(Group all, bool holds) {
  return !any_of_group(all, !holds);
}
template <class Group, detail::when_group<Group> = 0>
bool none_of_group(Group all, bool holds) {
  return !any_of_group(all, holds);
}

#define SHEATH_VOTE_WITH_PREDICATE(name)                                                                               \
  template <class Group, class T, class Predicate, detail::when_group<Group> = 0>                                      \
  bool name(Group all, T value, Predicate holds) {                                                                     \
    return name(all, holds(value));                                                                                    \
  }
SHEATH_VOTE_WITH_PREDICATE(any_of_group)
SHEATH_VOTE_WITH_PREDICATE(all_of_group)
SHEATH_VOTE_WITH_PREDICATE(none_of_group)
#undef SHEATH_VOTE_WITH_PREDICATE

} // namespace sycl
