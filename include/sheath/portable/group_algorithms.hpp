// What the members of a group compute or copy together.
// Provides: groups
#ifndef SHEATH_GROUP_ALGORITHMS_HPP
#define SHEATH_GROUP_ALGORITHMS_HPP

#include "tiles.hpp"

namespace sheath::groups {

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

template <class Group, class T, class Operation = plus<T>>
auto inclusive_scan(const Group &group, T value, Operation combine = {}) {
  std::decay_t<decltype(combine(value, value))> total = value;
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const auto earlier = group.shfl_up(total, distance);
    if (group.thread_rank() >= distance)
      total = combine(total, earlier);
  }
  return total;
}

/// The first member gets zero, whatever the operation.
template <class Group, class T, class Operation = plus<T>>
auto exclusive_scan(const Group &group, T value, Operation combine = {}) {
  const auto earlier = group.shfl_up(groups::inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? decltype(earlier){} : earlier;
}

template <class T, class Operation>
auto reduce(const coalesced_group &group, T value, Operation combine) {
  return group.shfl(groups::inclusive_scan(group, value, combine), group.size() - 1);
}

/// Combines in a butterfly, widest exchange first, which fixes the rounding.
template <unsigned Width, class T, class Operation>
auto reduce(const narrow_tile<Width> &tile, T value, Operation combine) {
  std::decay_t<decltype(combine(value, value))> total = value;
  for (unsigned bits = Width / 2; bits > 0; bits /= 2)
    total = combine(total, tile.shfl_xor(total, bits));
  return total;
}

template <unsigned Width, class T, class Operation>
auto reduce(const wide_tile<Width> &tile, T value, Operation combine) {
  return tile.across(groups::reduce(tiled_partition<32>(tile), value, combine), tile.thread_rank() % 32 == 0, combine);
}

template <class Group, class Function, class... Arguments>
void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0)
    function(std::forward<Arguments>(arguments)...);
}

/// Each member copies its share at once. `wait` makes the whole visible to all.
template <class Group, class T>
void memcpy_async(const Group &group, T *target, const T *source, std::size_t bytes) {
  using unit = std::conditional_t<std::is_void_v<T>, char, T>;
  const std::size_t units = bytes / sizeof(unit);
  for (std::size_t i = group.thread_rank(); i < units; i += group.size())
    static_cast<unit *>(target)[i] = static_cast<const unit *>(source)[i];
  for (std::size_t i = units * sizeof(unit) + group.thread_rank(); i < bytes; i += group.size())
    reinterpret_cast<char *>(target)[i] = reinterpret_cast<const char *>(source)[i];
}

/// Copies as many elements as both sides have.
template <class Group, class T>
void memcpy_async(const Group &group, T *target, std::size_t room, const T *source, std::size_t count) {
  groups::memcpy_async(group, target, source, (room < count ? room : count) * sizeof(T));
}

template <class Group>
void wait(const Group &group) {
  group.sync();
}

template <unsigned Stages, class Group>
void wait_prior(const Group &group) {
  group.sync();
}

template <class Group>
auto thread_rank(const Group &group) {
  return group.thread_rank();
}

template <class Group>
auto group_size(const Group &group) {
  return group.size();
}

} // namespace sheath::groups

#endif
