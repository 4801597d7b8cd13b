#include "core/lanes.hpp"

#include "core/heap.hpp"
#include "core/scheduler.hpp"

#include <mutex>

namespace sheath::runtime {
namespace {

bool is_idle(const queue &lane) { return lane.direct->finished >= lane.direct->issued; }

/// Behind a dependency that is the last of its stream, a command waits for nothing else, and needs no CUDA event.
bool ends_with_dependency(const queue &lane, const dependencies &after) {
  for (const event &each : std::span(after.list, after.count))
    if (each.owner == &lane && each.scheduled == nullptr && each.serial == lane.direct->issued)
      return true;
  return false;
}

template <class Predicate>
queue *find_lane(queue &of, Predicate suits) {
  if (suits(of))
    return &of;
  for (queue *each : lanes_of(of))
    if (suits(*each))
      return each;
  return nullptr;
}

/// Null if there can be no more. That only costs overlap.
queue *add_lane(queue &of) {
  static std::mutex adding;
  const std::scoped_lock lock(adding);
  queue *added = nullptr;
  if (of.lane_count == std::size(of.lanes) || is_sealed() || scheduler::open(*of.home, true, added) != status::success)
    return nullptr;
  of.lanes[of.lane_count] = added;
  ++of.lane_count;
  return added;
}

} // namespace

std::span<queue *const> lanes_of(const queue &of) { return {of.lanes, of.lane_count.load()}; }

queue &choose_lane(queue &of, const dependencies &after) {
  if (of.in_order || of.direct->is_lent)
    return of;
  queue *chosen = find_lane(of, [&](const queue &each) { return ends_with_dependency(each, after); });
  if (chosen == nullptr)
    chosen = find_lane(of, is_idle);
  if (chosen == nullptr)
    chosen = add_lane(of);
  if (chosen != nullptr)
    return *chosen;
  const unsigned turn = of.turns++ % (of.lane_count + 1);
  return turn == 0 ? of : *of.lanes[turn - 1];
}

} // namespace sheath::runtime
