#include "rewrite/model/region.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::rewrite::model {
namespace {

constexpr std::size_t most_boxes = 32;

bool covers(const interval &outer, const interval &inner, const bounds &known) {
  return outer == inner || (known.at_most(outer.first, inner.first) && known.at_most(inner.last, outer.last));
}

bool covers(const box &outer, const box &inner, const bounds &known) {
  return outer == inner || (outer.repeats.empty() && inner.repeats.empty() &&
                            std::ranges::equal(outer.axes, inner.axes, [&](const interval &a, const interval &b) {
                              return covers(a, b, known);
                            }));
}

/// The box that two make where `high` continues `low` along an axis. Along the others it is the narrower of them.
std::optional<box> joined(const box &low, const box &high, std::size_t along, const bounds &known) {
  if (low.axes.size() != high.axes.size() || !low.repeats.empty() || !high.repeats.empty())
    return std::nullopt;
  const interval &before = low.axes[along], &after = high.axes[along];
  const bool overlaps = known.at_most(after.first, before.last) && known.at_most(before.first, after.first) &&
                        known.at_most(before.last, after.last);
  if (after.first != before.last + 1 && !overlaps)
    return std::nullopt;
  box both = low;
  both.axes[along].last = after.last; // each number up to that is in one of the two, even if the other is empty
  for (std::size_t axis = 0; axis < low.axes.size(); ++axis) {
    if (axis == along || covers(high.axes[axis], low.axes[axis], known))
      continue;
    if (!covers(low.axes[axis], high.axes[axis], known))
      return std::nullopt;
    both.axes[axis] = high.axes[axis];
  }
  return both;
}

/// Turns repeats that leave no gap into longer intervals.
void close_gaps(box &tiles, const bounds &known) {
  for (auto each = tiles.repeats.begin(); each != tiles.repeats.end();) {
    interval &along = tiles.axes[each->axis];
    const polynomial length = along.length();
    const bool rises = each->stride == length;
    if (!(rises || each->stride == length * -1) || !known.at_most(0, length)) {
      ++each;
      continue;
    }
    (rises ? along.last : along.first) = (rises ? along.last : along.first) + each->stride * (each->count - 1);
    tiles.repeats.erase(each);
    each = tiles.repeats.begin();
  }
}

/// Takes a counter out of a box's intervals and into a repeat. False if it is there in any other way.
bool repeat_over(box &tile, symbol counter, const polynomial &rounds, const bounds &known) {
  const auto varies = [&](const polynomial &each) { return each.is_lost() || each.latest() >= counter; };
  if (llvm::any_of(tile.repeats, [&](const box::repeat &each) { return varies(each.stride) || varies(each.count); }))
    return false;
  bool is_repeated = false;
  for (auto [axis, along] : llvm::enumerate(tile.axes)) {
    const auto [first, stride] = along.first.split(counter);
    const polynomial length = along.length();
    if (varies(first) || varies(stride) || varies(length) || (stride != 0 && std::exchange(is_repeated, true)))
      return false;
    along = {first, first + length - 1};
    if (stride != 0)
      tile.repeats.push_back({axis, stride, rounds});
  }
  return is_repeated || known.at_most(1, rounds);
}

} // namespace

void region::add(box added, const bounds &known) {
  close_gaps(added, known);
  std::vector<box> waiting{std::move(added)};
  for (std::size_t count = 0; !waiting.empty() && count < most_boxes;) {
    const box next = std::move(waiting.back());
    waiting.pop_back();
    if (holds(next, known))
      continue;
    llvm::erase_if(boxes_, [&](const box &old) { return covers(next, old, known); });
    for (const box &old : boxes_)
      for (std::size_t axis = 0; axis < next.axes.size(); ++axis)
        for (const auto &both : {joined(old, next, axis, known), joined(next, old, axis, known)})
          if (both)
            waiting.push_back(*both);
    if (boxes_.size() == most_boxes)
      boxes_.erase(boxes_.begin());
    boxes_.push_back(next);
    ++count;
  }
}

bool region::holds(const box &wanted, const bounds &known) const {
  return llvm::any_of(boxes_, [&](const box &each) { return covers(each, wanted, known); });
}

region region::meet(const region &other, const bounds &known) const {
  region common;
  for (const auto &[from, in] : {std::pair{this, &other}, {&other, this}})
    for (const box &each : from->boxes_)
      if (in->holds(each, known))
        common.add(each, known);
  return common;
}

std::vector<box> region::over_all_rounds(symbol counter, const polynomial &rounds, const bounds &known) const {
  std::vector<box> all;
  for (box each : boxes_)
    if (repeat_over(each, counter, rounds, known))
      all.push_back(std::move(each));
  return all;
}

} // namespace sheath::rewrite::model
