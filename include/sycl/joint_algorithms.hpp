// Algorithms in which the work-items of a group share a range of memory.
#pragma once

#include <sycl/group_algorithms.hpp>

namespace sycl {
namespace detail {

template <class Pointer>
using pointee_t = plain_t<decltype(*std::declval<Pointer>())>;

template <class Pointer>
std::size_t distance_of(Pointer first, Pointer last) {
  return static_cast<std::size_t>(last - first);
}

/// Scans one piece of the group's size at a time. Work-items beyond the end scan the carry, which is never stored.
template <bool Inclusive, class Group, class In, class Out, class T, class Operation>
Out joint_scan(Group all, In first, In last, Out result, T carry, Operation combine) {
  const std::size_t count = distance_of(first, last);
  const auto items = all.get_local_linear_range();
  for (std::size_t start = 0; start < count; start += items) {
    const std::size_t own = start + all.get_local_linear_id();
    const T value = own < count ? T(first[own]) : carry;
    const T before = exclusive_scan_over_group(all, value, carry, combine);
    const T through = combine(before, value);
    if (own < count)
      result[own] = Inclusive ? through : before;
    carry = group_broadcast(all, through, decltype(items)(items - 1));
  }
  group_barrier(all); // every work-item may read all of the result
  return result + count;
}

} // namespace detail

template <class Group, class Pointer, class Predicate, detail::when_group<Group> = 0>
bool joint_any_of(Group all, Pointer first, Pointer last, Predicate holds) {
  bool found = false;
  for (std::size_t i = all.get_local_linear_id(); i < detail::distance_of(first, last);
       i += all.get_local_linear_range())
    found |= bool(holds(first[i]));
  return any_of_group(all, found);
}

template <class Group, class Pointer, class Predicate, detail::when_group<Group> = 0>
bool joint_none_of(Group all, Pointer first, Pointer last, Predicate holds) {
  return !joint_any_of(all, first, last, holds);
}

template <class Group, class Pointer, class Predicate, detail::when_group<Group> = 0>
bool joint_all_of(Group all, Pointer first, Pointer last, Predicate holds) {
  return !joint_any_of(all, first, last, [&](const auto &value) { return !holds(value); });
}

template <class Group, class Pointer, class T, class Operation, detail::when_group<Group> = 0>
T joint_reduce(Group all, Pointer first, Pointer last, T initial, Operation combine) {
  const std::size_t count = detail::distance_of(first, last);
  const std::size_t items = all.get_local_linear_range();
  const std::size_t own = all.get_local_linear_id();
  if (count == 0)
    return initial;
  T sum = own < count ? T(first[own]) : initial;
  for (std::size_t i = own + items; i < count; i += items)
    sum = combine(sum, T(first[i]));
  // A scan, because work-items beyond the end have no value, and the operation may have no identity.
  const auto last_used = static_cast<typename Group::linear_id_type>((count < items ? count : items) - 1);
  return group_broadcast(all, inclusive_scan_over_group(all, sum, combine, initial), last_used);
}

template <class Group, class Pointer, class Operation, detail::when_group<Group> = 0>
detail::pointee_t<Pointer> joint_reduce(Group all, Pointer first, Pointer last, Operation combine) {
  using value = detail::pointee_t<Pointer>;
  if constexpr (has_known_identity_v<Operation, value>)
    return joint_reduce(all, first, last, known_identity_v<Operation, value>, combine);
  else
    return joint_reduce(all, first + 1, last, value(*first), combine);
}

template <class Group, class In, class Out, class T, class Operation, detail::when_group<Group> = 0>
Out joint_exclusive_scan(Group all, In first, In last, Out result, T initial, Operation combine) {
  return detail::joint_scan<false>(all, first, last, result, initial, combine);
}

template <class Group, class In, class Out, class Operation, detail::when_group<Group> = 0>
Out joint_exclusive_scan(Group all, In first, In last, Out result, Operation combine) {
  return detail::joint_scan<false>(all, first, last, result, known_identity_v<Operation, detail::pointee_t<Out>>,
                                   combine);
}

template <class Group, class In, class Out, class Operation, class T, detail::when_group<Group> = 0>
Out joint_inclusive_scan(Group all, In first, In last, Out result, Operation combine, T initial) {
  return detail::joint_scan<true>(all, first, last, result, initial, combine);
}

template <class Group, class In, class Out, class Operation, detail::when_group<Group> = 0>
Out joint_inclusive_scan(Group all, In first, In last, Out result, Operation combine) {
  if (first == last)
    return result;
  const detail::pointee_t<Out> head = *first;
  const Out end = detail::joint_scan<true>(all, first + 1, last, result + 1, head, combine);
  if (all.leader())
    *result = head;
  group_barrier(all);
  return end;
}

} // namespace sycl
