// Which reads of a kernel its own earlier writes cover, and what that leaves to the host program.
#include "verify/conduct/coverage.hpp"
#include "verify/trace/names.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace sheath::verify {
namespace {

/// The latest of a region's earlier writes, which are all that a read is compared with.
constexpr std::size_t most_candidates = 8;

area area_of(const access &each) { return {each, each.offset, each.bytes}; }

std::size_t loops_shared_by(const moment &one, const moment &other) {
  return std::ranges::mismatch(one.counters, other.counters).in1 - one.counters.begin();
}

/// Constants, arguments and variables of the module start with a value.
bool starts_unwritten(const region &target) {
  if (target.space == memory::local)
    return true;
  return !target.holds_argument && !llvm::isa_and_present<llvm::GlobalVariable>(target.origin) &&
         target.space != memory::anywhere;
}

/// A copy of a private struct may well take its padding along, whole or in pieces that nothing uses.
bool needs_value(const access &each) {
  return each.kind != use::write && !llvm::isa<llvm::StoreInst>(each.at) &&
         !(each.target->space == memory::own && (llvm::isa<llvm::MemTransferInst>(each.at) || each.at->use_empty()));
}

class write_follower {
public:
  write_follower(examination &exam, conduct &found) : exam_(exam), found_(found) {}

  void run() {
    for (const access &each : exam_.run.accesses) {
      if (each.target->space == memory::anywhere && needs_value(each) && failed_.insert(each.target).second)
        found_.findings.push_back({"verify.unwritten", report::severity::undecided,
                                   "cannot tell what this reads, since the origin of its pointer is not known",
                                   place_of(each.at, exam_.on.kernel)});
      if (!starts_unwritten(*each.target))
        continue;
      if (needs_value(each) && !failed_.contains(each.target) && !is_covered(each))
        note_uncovered(each);
      if (each.writes())
        add_area(written_[each.target], area_of(each));
    }
    for (const auto [index, value] : llvm::enumerate(exam_.on.arguments))
      describe(value, index, 0);
    for (const auto &[place, known] : exam_.launch.members)
      if (const auto *formal = llvm::dyn_cast_if_present<llvm::Argument>(place.first->origin))
        describe(known.value, formal->getArgNo(), place.second);
  }

private:
  bool is_covered(const access &read) {
    const llvm::ArrayRef<area> earlier = written_[read.target];
    for (const area &each : earlier) {
      const term gap = read.offset - each.offset, spare = each.bytes - read.bytes - gap;
      if (gap->range.low >= 0 && spare->range.low >= 0 && loops_shared_by(each, read) == each.counters.size() &&
          plainly_implies(read.guard, each.guard))
        return true;
    }
    const auto is_narrower = [&](const area &each) { return each.bytes->range.low < read.bytes->range.high; };
    const bool by_byte = llvm::any_of(earlier, is_narrower);
    term_store &terms = exam_.launch.terms;
    const term byte =
        by_byte ? terms.symbol({.name = "byte", .range = {0, read.bytes->range.high - 1}}) + 0 : terms.constant(0);
    term_list ways{read.bytes <= byte};
    for (const area &each : earlier.take_back(most_candidates))
      for (const peers who : {peers::itself, peers::group})
        if (who == peers::itself || read.target->space == memory::local)
          ways.push_back(covers(exam_, each, read.offset + byte, by_byte ? terms.constant(1) : read.bytes, who,
                                loops_shared_by(each, read)));
    return !earlier.empty() && exam_.holds(read, disjoin(terms, ways));
  }

  /// The bytes that any write before a read, or in a loop with it, may reach.
  byte_ranges maybe_written(const region &target, const access *read) {
    byte_ranges bytes;
    for (const access &each : exam_.run.accesses)
      if (each.writes() && each.target == &target &&
          (read == nullptr || &each < read || loops_shared_by(each, *read) > 0))
        add_range(bytes, bounds_of(exam_, area_of(each), target));
    return bytes;
  }

  void note_uncovered(const access &read) {
    const region &target = *read.target;
    if (target.space == memory::global || target.space == memory::constant)
      return leave_to_host(read);
    failed_.insert(&target);
    term is_outside = exam_.launch.terms.truth(true);
    for (const host::byte_range &each : maybe_written(target, &read))
      is_outside = is_outside && !within(read.offset, {each.begin, each.end - 1});
    is_outside = is_outside && read.offset >= 0 && (target.bytes.exists() ? read.offset < target.bytes : is_outside);
    const bool is_sure = exam_.surely_happens(exam_.question_against(read, !is_outside), read.guard && is_outside);
    found_.findings.push_back({"verify.unwritten", is_sure ? report::severity::violated : report::severity::undecided,
                               is_sure ? "this reads a part of '" + target.name + "' that nothing has written"
                                       : "cannot tell whether all that this reads of '" + target.name +
                                             "' has been written; give all of it a value first",
                               place_of(read.at, exam_.on.kernel)});
  }

  void leave_to_host(const access &read) {
    const region &target = *read.target;
    outside_read made{.bytes = bounds_of(exam_, area_of(read), target), .where = place_of(read.at, exam_.on.kernel)};
    std::vector<outside_read> &reads = reads_[&target];
    if (llvm::any_of(reads, [&](const outside_read &old) { return old.bytes.contains(made.bytes); }))
      return;
    term_store &terms = exam_.launch.terms;
    const wide end = std::min<wide>(made.bytes.end, target.bytes.exists() ? target.bytes->range.low : made.bytes.end);
    for (const wide byte : {wide{made.bytes.begin}, end - 1}) {
      const term is_read = covers(exam_, area_of(read), terms.constant(byte), terms.constant(1), peers::launch);
      if (written_[&target].empty() && (is_read->is_true() || estimator(exam_.launch.facts).proves(is_read)))
        made.surely.push_back(static_cast<std::int64_t>(byte));
    }
    reads.push_back(std::move(made));
  }

  void describe(term pointer, unsigned parameter, std::uint32_t member_offset) {
    const region *target = exam_.launch.region_in(pointer);
    if (target == nullptr || !starts_unwritten(*target) || target->space == memory::local)
      return;
    found_.buffers.push_back({parameter, member_offset, target->is_assumed_separate, reads_[target],
                              covered_bytes(exam_, written_[target], *target), maybe_written(*target, nullptr)});
  }

  examination &exam_;
  conduct &found_;
  llvm::DenseMap<const region *, std::vector<area>> written_;
  llvm::DenseMap<const region *, std::vector<outside_read>> reads_;
  llvm::DenseSet<const region *> failed_;
};

} // namespace

void follow_writes(examination &exam, conduct &found) { write_follower(exam, found).run(); }

} // namespace sheath::verify
