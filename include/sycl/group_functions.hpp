// Barriers, broadcasts and shuffles.
#pragma once

#include <sycl/detail/exchange.hpp>
#include <sycl/nd_item.hpp>

namespace sycl {

template <class T>
struct is_group : std::is_same<T, sub_group> {};
template <int Dimensions>
struct is_group<group<Dimensions>> : std::true_type {};
template <class T>
inline constexpr bool is_group_v = is_group<T>::value;

namespace detail {
template <class Group>
using when_group = when<is_group_v<Group>>;
template <class Group>
inline constexpr bool is_sub_group = std::is_same_v<Group, sub_group>;
} // namespace detail

template <class Group, detail::when_group<Group> = 0>
void group_barrier(Group /*all*/, memory_scope scope = Group::fence_scope) {
  if (scope > Group::fence_scope)
    atomic_fence(memory_order::release, scope);
  if constexpr (detail::is_sub_group<Group>)
    __sheath_sub_group_barrier(detail::all_lanes);
  else
    __sheath_barrier(sheath::abi::fence_all);
  if (scope > Group::fence_scope)
    atomic_fence(memory_order::acquire, scope);
}

template <class Group, class T, detail::when_group<Group> = 0>
T group_broadcast(Group all, T value, typename Group::linear_id_type source = 0) {
  if constexpr (detail::is_sub_group<Group>)
    return detail::shuffle(detail::all_lanes, value, source);
  else
    return detail::share(value, all.get_local_linear_id() == source);
}

template <class Group, class T, detail::when_group<Group> = 0>
T group_broadcast(Group all, T value, typename Group::id_type source) {
  return group_broadcast(all, value,
                         typename Group::linear_id_type(detail::linear_index(source, all.get_local_range())));
}

template <class T>
T select_from_group(sub_group /*all*/, T value, id<1> source) {
  return detail::shuffle(detail::all_lanes, value, static_cast<unsigned>(source[0]));
}

template <class T>
T shift_group_left(sub_group /*all*/, T value, unsigned distance = 1) {
  return detail::shuffle(detail::all_lanes, value, __sheath_lane() + distance);
}

template <class T>
T shift_group_right(sub_group /*all*/, T value, unsigned distance = 1) {
  return detail::shuffle(detail::all_lanes, value, __sheath_lane() - distance);
}

template <class T>
T permute_group_by_xor(sub_group /*all*/, T value, unsigned mask) {
  return detail::shuffle(detail::all_lanes, value, __sheath_lane() ^ mask);
}

} // namespace sycl
