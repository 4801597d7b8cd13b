#include "rewrite/fuse/plan.hpp"

#include "rewrite/fuse/joining.hpp"
#include "rewrite/fuse/motion.hpp"

namespace sheath::rewrite::fuse {
namespace {

/// How many other runs a run may be moved past.
constexpr unsigned widest_move = 8;

class planner {
public:
  planner(knowledge &known, block &code) : known_(known), slots_(code.slots), prover_(known) {}

  /// Joins each run with those that follow it after at most `reach` others.
  void join_runs(unsigned reach) {
    for (std::size_t first = 0; first < slots_.size(); ++first) {
      unsigned passed = 0;
      for (std::size_t second = next_run(first); second < slots_.size() && passed <= reach; second = next_run(second)) {
        if (slots_[first].launches.empty())
          break;
        if (const auto place = meeting_place(first, second); std::holds_alternative<std::size_t>(place))
          join(first, second, std::get<std::size_t>(place));
        else
          ++passed;
      }
    }
  }

  void report(std::vector<report::finding> &notes) {
    for (std::size_t index = 0; index < slots_.size(); ++index) {
      const run &here = slots_[index].launches;
      if (here.size() > 1)
        notes.push_back(fusion_note(here));
      const std::size_t next = next_run(index);
      if (here.empty() || next == slots_.size())
        continue;
      if (const auto place = meeting_place(index, next); const auto *why = std::get_if<std::string>(&place))
        notes.push_back(
            known_.note("fuse.not-fused",
                        "this launch is not fused with that of " + known_.line_of(here.back()->text) + ": " + *why,
                        slots_[next].launches.front()->text));
    }
  }

private:
  std::size_t next_run(std::size_t index) const {
    do
      ++index;
    while (index < slots_.size() && slots_[index].launches.empty());
    return index;
  }

  obstacle path(const run &moved, direction towards, std::size_t first, std::size_t second) {
    for (std::size_t index = first + 1; index < second; ++index)
      if (obstacle why = dependence(known_, moved, towards, slots_[index]))
        return why;
    return std::nullopt;
  }

  /// The slot in which two runs can be one, or why there is none.
  std::variant<std::size_t, std::string> meeting_place(std::size_t first, std::size_t second) {
    const slot &earlier = slots_[first], &later = slots_[second];
    if (obstacle why = mismatch_between(known_, earlier.launches, later.launches))
      return *why;
    span between = earlier.launches.front()->text;
    for (const launch *each : llvm::concat<const launch *const>(earlier.launches, later.launches))
      between = {between.file, std::min(between.begin, each->text.begin), std::max(between.end, each->text.end)};
    if (llvm::any_of(known_.tokens(between), [](const token &each) { return each.directive != 0; }))
      return "there is a preprocessor line in or between them";

    if (earlier.own->waits &&
        llvm::any_of(later.launches, [&](const launch *each) { return takes_results(known_, *each); }))
      return "the host waits between them, and may then read an argument that the device has written";

    // A slot's `.wait()` stays where it is, and goes if the slot is emptied.
    const bool are_adjacent =
        llvm::all_of(llvm::ArrayRef(slots_).slice(first + 1, second - first - 1),
                     [](const slot &each) { return each.own != nullptr && each.launches.empty(); });
    const bool can_hoist = !later.own->waits, can_sink = !earlier.own->waits || (later.own->waits && are_adjacent);
    const obstacle above =
        can_hoist ? path(later.launches, direction::earlier, first, second) : "the host waits for both";
    const obstacle below = above && can_sink ? path(earlier.launches, direction::later, first, second) : above;
    if (above && below)
      return can_hoist ? *above : *below;
    if (obstacle why = prover_.hazard_between(earlier.launches, later.launches))
      return *why;
    return above ? second : first;
  }

  void join(std::size_t first, std::size_t second, std::size_t place) {
    run all = std::exchange(slots_[first].launches, {});
    llvm::append_range(all, std::exchange(slots_[second].launches, {}));
    slots_[place].launches = std::move(all);
  }

  report::finding fusion_note(const run &fused) const {
    report::finding note = known_.note("fuse.fused",
                                       std::to_string(fused.size()) +
                                           " launches become one: no byte that one of them writes is touched by a "
                                           "different work-item of another",
                                       fused.front()->text);
    for (const launch *each : llvm::drop_begin(fused))
      note.related.push_back({known_.program.files().locate(each->text), "this launch joins it"});
    return note;
  }

  knowledge &known_;
  std::vector<slot> &slots_;
  join_prover prover_;
};

} // namespace

void plan_runs(knowledge &known, block &code, std::vector<report::finding> &notes) {
  planner plan(known, code);
  // Neighbours first: they hand each other the most, and a launch that is moved away would split them.
  plan.join_runs(0);
  plan.join_runs(widest_move);
  plan.report(notes);
}

} // namespace sheath::rewrite::fuse
