#include "verify/run/races.hpp"

#include <bit>

namespace sheath::verify::run {
namespace {

/// Whether an access may be half of a hand-over between work-items.
bool may_synchronise(const llvm::Instruction &access) { return access.isAtomic() || access.isVolatile(); }

bool has_release_order(const llvm::Instruction &access) {
  if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&access))
    return llvm::isReleaseOrStronger(store->getOrdering());
  if (const auto *change = llvm::dyn_cast<llvm::AtomicRMWInst>(&access))
    return llvm::isReleaseOrStronger(change->getOrdering());
  const auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access);
  return exchange != nullptr && llvm::isReleaseOrStronger(exchange->getSuccessOrdering());
}

std::uint32_t bits_of_bytes(unsigned bytes) {
  std::uint32_t bits = 0;
  for (unsigned index = 0; index < 4; ++index)
    bits |= (bytes >> index & 1) * 0xffU << (8 * index);
  return bits;
}

bool share_sub_group(const agent &a, const agent &b) {
  return a.group == b.group && !a.is_copy && !b.is_copy && a.rank / abi::sub_group_size == b.rank / abi::sub_group_size;
}

} // namespace

bool race_detector::is_ordered(const record &earlier, const record &later, sharing space) const {
  const agent &first = agents[earlier.by];
  const agent &second = agents[later.by];
  if (earlier.by == later.by || earlier.time < grid_barrier_)
    return true;
  // A release after the one and an acquire before the other may order them. Which pairs they really order is not
  // followed, so such accesses are never reported.
  if (groups_[first.group].release > earlier.time && groups_[second.group].acquire > earlier.time)
    return true;
  if (first.group != second.group)
    return false;
  if (first.is_copy)
    return first.is_complete;
  const group_state &group = groups_[first.group];
  if ((space == sharing::group ? group.local_barrier : group.global_barrier) > earlier.time)
    return true;
  return !second.seen.empty() && share_sub_group(first, second) &&
         second.seen[first.rank % abi::sub_group_size] > earlier.time;
}

bool race_detector::are_atomic_together(const record &a, const record &b) const {
  if (!a.instruction->isAtomic() || !b.instruction->isAtomic())
    return false;
  const abi::scope needed = share_sub_group(agents[a.by], agents[b.by]) ? abi::scope::sub_group
                            : agents[a.by].group == agents[b.by].group  ? abi::scope::work_group
                                                                        : abi::scope::device;
  return std::min(ir::scope_of(*a.instruction), ir::scope_of(*b.instruction)) >= needed;
}

fault race_detector::race_between(const record &earlier, const record &later, address word) const {
  const unsigned common = earlier.bytes & later.bytes;
  word.offset += std::countr_zero(common);
  const fault race{.breaks = property::race,
                   .events = {{agents[earlier.by].item, earlier.instruction, earlier.writes},
                              {agents[later.by].item, later.instruction, later.writes}},

                   .is_same_value = earlier.has_one_value && later.has_one_value &&
                                    ((earlier.stored ^ later.stored) & bits_of_bytes(common)) == 0};
  return memory_.located(race, word);
}

/// A word keeps, for each instruction and group, the latest accesses of two agents: enough that one is another's.
void race_detector::note_word(record made, address word, reporter report) {
  constexpr unsigned longest_history = 32;
  const sharing space = memory_.find(word.object)->shared_by;
  std::uint32_t &newest = memory_.history_of(word);
  record *own = nullptr;
  record *oldest_alike = nullptr;
  unsigned alike = 0;
  unsigned length = 0;
  for (std::uint32_t index = newest; index != 0 && ++length <= longest_history; index = records_[index - 1].next) {
    record &earlier = records_[index - 1];
    if (earlier.is_release && may_synchronise(*made.instruction))
      groups_[agents[made.by].group].acquire = now_;
    if ((earlier.bytes & made.bytes) != 0 && (earlier.writes || made.writes) && !is_ordered(earlier, made, space) &&
        !are_atomic_together(earlier, made))
      report(race_between(earlier, made, word));
    if (earlier.instruction != made.instruction || earlier.bytes != made.bytes || earlier.writes != made.writes ||
        agents[earlier.by].group != agents[made.by].group)
      continue;
    ++alike;
    own = earlier.by == made.by ? &earlier : own;
    oldest_alike = oldest_alike == nullptr || earlier.time < oldest_alike->time ? &earlier : oldest_alike;
  }

  record *replaced = own != nullptr ? own : alike >= 2 ? oldest_alike : nullptr;
  if (replaced == nullptr) {
    made.next = newest;
    records_.push_back(made);
    newest = records_.size();
    return;
  }
  const group_state &group = groups_[agents[made.by].group];
  if (own != nullptr && own->time > (space == sharing::group ? group.local_barrier : group.global_barrier))
    made.has_one_value &= own->has_one_value && own->stored == made.stored;
  made.is_release |= replaced->is_release;
  made.next = replaced->next;
  *replaced = made;
}

void race_detector::note_access(const access &made, address place, unsigned bytes, reporter report) {
  group_state &group = groups_[agents[made.by].group];
  const bool is_release =
      made.writes && may_synchronise(*made.instruction) && (group.has_fenced || has_release_order(*made.instruction));
  ++now_;
  for (unsigned done = 0; done < bytes;) {
    const unsigned skipped = (place.offset + done) & 3;
    const unsigned count = std::min(bytes - done, 4 - skipped);
    const auto touched = static_cast<std::uint8_t>(((1U << count) - 1) << skipped);
    note_word(
        {.instruction = made.instruction,
         .by = made.by,
         .time = now_,
         .stored = static_cast<std::uint32_t>(made.stored.bits >> (8 * done) << (8 * skipped)) & bits_of_bytes(touched),
         .bytes = touched,
         .writes = made.writes,
         .has_one_value = made.writes && !made.stored.is_unknown && !made.instruction->isAtomic(),
         .is_release = is_release},
        {place.object, place.owner, place.offset + done - skipped}, report);
    done += count;
  }
  if (is_release)
    group.release = now_;
}

void race_detector::note_barrier(std::uint32_t group, unsigned fences) {
  ++now_;
  if ((fences & abi::fence_local) != 0)
    groups_[group].local_barrier = now_;
  if ((fences & abi::fence_global) != 0)
    groups_[group].global_barrier = now_;
}

void race_detector::note_sub_group_barrier(llvm::ArrayRef<std::uint32_t> members) {
  std::vector<std::uint32_t> seen(abi::sub_group_size);
  ++now_;
  for (const std::uint32_t member : members) {
    for (const auto [joined, own] : llvm::zip(seen, agents[member].seen))
      joined = std::max(joined, own);
    seen[agents[member].rank % abi::sub_group_size] = now_;
  }
  for (const std::uint32_t member : members)
    agents[member].seen = seen;
}

} // namespace sheath::verify::run
