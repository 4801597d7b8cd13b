// Barriers and collectives: when those who wait may go on.
#include "verify/run/machine.hpp"

namespace sheath::verify::run {

using ir::builtin;

bool machine::waits_at(const item &each, builtin which) const {
  return each.state == status::waiting && operation_of(each).detail == static_cast<std::uint32_t>(which);
}

const value &machine::operand_of(const item &waiting, unsigned index) const {
  return waiting.frame[operation_of(waiting).operands[index]];
}

void machine::resume(item &waiting, value result) {
  waiting.frame[operation_of(waiting).result] = result;
  waiting.state = status::ready;
  ++waiting.next;
}

void machine::note_divergence(const item &waiting, const item &other) {
  note({.breaks = property::divergence,
        .events = {{races_.agents[waiting.number].item, operation_of(waiting).source},
                   {races_.agents[other.number].item,
                    other.state == status::returned ? nullptr : operation_of(other).source}}});
}

/// Notes any divergence among those who must meet at a kind of barrier, and tells whether it keeps them from going on.
/// Those who have returned do not.
bool machine::find_divergence(llvm::ArrayRef<item> team, builtin which) {
  const item *first = llvm::find_if(team, [&](const item &each) { return waits_at(each, which); });
  if (first == team.end())
    return false;
  const slots &counters = code_.lists[operation_of(*first).immediate];
  for (const item &other : team) {
    const auto is_same_round = [&](slot counter) { return first->frame[counter].bits == other.frame[counter].bits; };
    if (other.state == status::returned) {
      note_divergence(*first, other);
    } else if ((waits_at(other, which) || waits_at(other, builtin::grid_barrier)) &&
               (other.next != first->next || operand_of(other, 0).bits != operand_of(*first, 0).bits ||
                !llvm::all_of(counters, is_same_round))) {
      note_divergence(*first, other);
      return true;
    }
  }
  return false;
}

/// Completes each collective at which all lanes of its mask have arrived. With `accepts_absence`, the rest can never
/// arrive: shuffles and votes then go on without them, as the forms without a mask do.
bool machine::release_sub_group(llvm::MutableArrayRef<item> lanes, bool accepts_absence) {
  bool released = false;
  for (item &leader : lanes) {
    if (!waits_at(leader, builtin::sub_group_barrier) && !waits_at(leader, builtin::shuffle) &&
        !waits_at(leader, builtin::ballot))
      continue;
    const auto which = static_cast<builtin>(operation_of(leader).detail);
    const std::uint64_t mask = operand_of(leader, 0).bits;
    llvm::SmallVector<std::uint32_t, abi::sub_group_size> members;
    const item *absent = nullptr;
    for (const auto [index, lane] : llvm::enumerate(lanes)) {
      if ((mask >> index & 1) == 0 || lane.state == status::returned)
        continue;
      const bool is_here = waits_at(lane, which) && operand_of(lane, 0).bits == mask &&
                           (which == builtin::sub_group_barrier || lane.next == leader.next);
      if (is_here)
        members.push_back(lane.number);
      else
        absent = &lane;
    }
    if (absent != nullptr && accepts_absence && which == builtin::sub_group_barrier &&
        waits_at(*absent, builtin::barrier))
      note_divergence(leader, *absent);
    if (!llvm::is_contained(members, leader.number) ||
        (absent != nullptr && (!accepts_absence || which == builtin::sub_group_barrier)))
      continue;

    std::array<value, abi::sub_group_size> offered;
    offered.fill({.is_unknown = true});
    value votes;
    for (const std::uint32_t member : members) {
      const value &own = offered[member - lanes[0].number] = operand_of(items_[member], 1);
      votes.bits |= std::uint64_t{own.bits != 0} << (member - lanes[0].number);
      votes.is_unknown |= own.is_unknown;
    }
    if (which == builtin::sub_group_barrier)
      races_.note_sub_group_barrier(members);
    for (const std::uint32_t member : members) {
      const value &source = operand_of(items_[member], 2);
      resume(items_[member], which != builtin::shuffle ? votes
                             : source.is_unknown       ? source
                                                       : offered[source.bits % abi::sub_group_size]);
    }
    released = true;
  }
  return released;
}

bool machine::release_group(llvm::MutableArrayRef<item> group) {
  const auto release_sub_groups = [&](bool accepts_absence) {
    bool released = false;
    for (std::size_t first = 0; first < group.size(); first += abi::sub_group_size)
      released |= release_sub_group(group.drop_front(first).take_front(abi::sub_group_size), accepts_absence);
    return released;
  };
  if (find_divergence(group, builtin::barrier))
    return false;
  if (release_sub_groups(false))
    return true;
  if (llvm::any_of(group, [](const item &each) { return each.state == status::ready || each.state == status::stuck; }))
    return false;

  auto waiting = llvm::make_filter_range(group, [](const item &each) { return each.state == status::waiting; });
  const auto all_wait_at = [&](builtin which) {
    return llvm::all_of(waiting, [&](const item &each) { return waits_at(each, which); });
  };
  if (waiting.empty())
    return false;
  const bool is_barrier = all_wait_at(builtin::barrier);
  if (!is_barrier && !all_wait_at(builtin::tally))
    return release_sub_groups(true);

  value count;

  for (const item &each : waiting) {
    count.bits += operand_of(each, 0).bits != 0 ? 1 : 0;
    count.is_unknown |= operand_of(each, 0).is_unknown;
  }
  if (is_barrier)
    races_.note_barrier(group[0].number / group_size_, operand_of(*waiting.begin(), 0).bits);
  for (item &each : waiting)
    resume(each, count);
  return true;
}

bool machine::release_launch() {
  const auto &count = witness_.shape.groups;
  if (find_divergence(items_, builtin::grid_barrier) || 1.0 * count[0] * count[1] * count[2] != groups_.size() ||
      !llvm::all_of(items_, [&](const item &each) { return waits_at(each, builtin::grid_barrier); }))
    return false;
  races_.note_grid_barrier();
  for (item &each : items_)
    resume(each, {});
  return true;
}

} // namespace sheath::verify::run
