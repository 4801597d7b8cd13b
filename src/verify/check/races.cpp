#include "verify/check/checks.hpp"
#include "verify/check/crowding.hpp"
#include "verify/check/evidence.hpp"
#include "verify/check/permission.hpp"
#include "verify/check/phases.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

using relation = pairing::relation;

constexpr std::size_t most_doubts = 6;
constexpr std::size_t most_same_value_races = 16;
constexpr std::size_t most_pairs = 2'000'000;

class race_checker {
public:
  race_checker(const subject &on, const trace &run, uniform_barriers uniform)
      : on_(on), launch_(on.launch), run_(run), uniform_(uniform), neighbour_(launch_, relation::same_group),
        stranger_(launch_, relation::other_group), anyone_(launch_, relation::same_group),
        needed_(permissions_of(run)) {
    anyone_.is_pair = launch_.terms.truth(true);
  }

  race_conclusion check() {
    for (permission &write : needed_) {
      if (!write.source->writes())
        continue;
      for (permission &other : needed_) {
        if (is_over())
          return std::move(result_);
        if ((!other.source->writes() || &other <= &write) && may_overlap(write, other) &&
            is_open(*write.source, *other.source))
          check(write, other);
      }
    }
    return std::move(result_);
  }

private:
  bool is_over() {
    if (pairs_ > most_pairs)
      result_.add({.rule = rule_for(property::race),
                   .level = report::severity::undecided,
                   .message = "cannot tell whether there is a race: the kernel has too many pairs of accesses",
                   .where = on_.kernel.where});
    return pairs_ > most_pairs || doubts_ >= most_doubts || result_.wants_stored_values;
  }

  /// A race that depends on what memory holds must not hide a later one that does not.
  bool is_open(const access &a, const access &b) const {
    const auto is_from_data = [](const access *each) { return each->offset->is_opaque || each->guard->is_opaque; };
    return !raced_.contains(a.target) &&
           (!left_to_contents_.contains(a.target) || llvm::none_of(std::array{&a, &b}, is_from_data));
  }

  /// The condition that the scopes of two atomics do not cover both work-items.
  term escapes_scope(const access &a, const access &b, const pairing &pair) const {
    if (!a.is_atomic() || !b.is_atomic())
      return launch_.terms.truth(true);
    const abi::scope narrowest = std::min(a.scope, b.scope);
    if (narrowest == abi::scope::sub_group)
      return !pair.shares_sub_group;
    return launch_.terms.truth(narrowest == abi::scope::work_item ||
                               (narrowest == abi::scope::work_group && &pair == &stranger_));
  }

  term is_unordered(const permission &a, const permission &b, pairing &pair) {
    if (&pair == &stranger_ && uniform_.of_grid)
      return in_same_phase(run_, pair, a.index, b.index, grid_clock);
    if (&pair == &stranger_ || !uniform_.of_groups)
      return launch_.terms.truth(true);
    const memory space =
        a.source->target->space == memory::anywhere ? b.source->target->space : a.source->target->space;
    term_list ways;
    if (space != memory::global)
      ways.push_back(in_same_phase(run_, pair, a.index, b.index, local_clock));
    if (space != memory::local)
      ways.push_back(in_same_phase(run_, pair, a.index, b.index, global_clock));
    const term same = disjoin(launch_.terms, ways);
    if (&pair == &anyone_)
      return during_copy(run_, pair, a.index, b.index, same);
    if (!uniform_.of_sub_groups || same->is_false())
      return same;
    return same && implies(pair.shares_sub_group, in_same_phase(run_, pair, a.index, b.index, sub_group_clock));
  }

  void check(permission &a, permission &b) {
    ++pairs_;
    const bool is_local = a.source->target->space == memory::local || b.source->target->space == memory::local;
    for (pairing *pair : {a.source->copy || b.source->copy ? &anyone_ : &neighbour_, &stranger_}) {
      if (pair->is_pair->is_false() || (pair == &stranger_ && is_local))
        continue;
      term clash = escapes_scope(*a.source, *b.source, *pair);
      if (!clash->is_false())
        clash = clash && is_unordered(a, b, *pair);
      if (const term question = open_question(launch_, run_, a, b, *pair, clash); question.exists())
        return doubt(*a.source, *b.source,
                     {property::race,
                      question,
                      clash && overlap(*a.source, *b.source, *pair) && a.source->guard && pair->theirs(b.source->guard),
                      &pair->other,
                      {a.source->at, b.source->at}},
                     *pair);
    }
  }

  void doubt(const access &a, const access &b, const suspicion &race, pairing &pair) {
    bool is_same_value = false;
    std::optional<evidence> found;
    if (a.stored.exists() && b.stored.exists() && a.bytes == b.bytes && a.target == b.target) {
      suspicion harmful = race;
      harmful.question =
          race.question && !(equal(a.offset, pair.theirs(b.offset)) && equal(a.stored, pair.theirs(b.stored)));
      is_same_value = launch_.oracle.refutes(harmful.question);
      if (!is_same_value)
        found = confirm(on_, harmful);
    }
    if (!found)
      found = confirm(on_, race);
    if (!found) {
      ++doubts_;
      return result_.add(undecided(a, b));
    }
    const bool is_crowded = !found->needs_contents_of.empty() && must_collide(launch_, run_, a);
    if (is_crowded)
      found->needs_contents_of.clear();
    report::finding made = finding_for(on_, *found);
    if (is_crowded)
      made.related.push_back({place_of(a.at, on_.kernel), "more work-items write here than there are elements"});
    if (is_same_value && found->seen.is_same_value && ++same_value_races_ < most_same_value_races) {
      made.rule = "verify.same-value-race";
      made.message += ", and both always store the same value";
    } else if (!found->needs_contents_of.empty()) {
      ++doubts_;
      left_to_contents_.insert(a.target);
    } else {
      raced_.insert(a.target);
      result_.wants_stored_values = found->seen.is_same_value && !run_.has_stored_values;
    }
    result_.add(std::move(made));
  }

  report::finding undecided(const access &a, const access &b) const {
    const std::string first = brief_element_text(*a.target, a.offset), second = brief_element_text(*b.target, b.offset);
    std::string remedy = "it does not if " + first + " in one work-item is never " + second + " in another";
    if (a.target->space == memory::anywhere || b.target->space == memory::anywhere)
      remedy = "that needs a pointer that comes from an argument or a variable";
    else if (uniform_.of_groups && a.copy.has_value() != b.copy.has_value())
      remedy = "a barrier for this memory must come before the copy, and another after the wait for it";
    else if (!uniform_.of_groups)
      remedy = "barriers order nothing until they are proved not to diverge";
    else if (first == second)
      remedy = "it does not if no two work-items get the same index";
    return {.rule = rule_for(property::race),
            .level = report::severity::undecided,
            .message = "cannot tell whether this write of " + first + " races; " + remedy,
            .where = place_of(a.at, on_.kernel),
            .related = {{place_of(b.at, on_.kernel),
                         std::string("the other access is this ") + (b.writes() ? "write" : "read")}}};
  }

  const subject &on_;
  world &launch_;
  const trace &run_;
  uniform_barriers uniform_;
  pairing neighbour_, stranger_;
  pairing anyone_; ///< in the group, the work-item itself included: a copy races with that too
  std::vector<permission> needed_;
  race_conclusion result_;
  llvm::DenseSet<const region *> raced_, left_to_contents_;
  std::size_t doubts_ = 0, pairs_ = 0, same_value_races_ = 0;
};

} // namespace

race_conclusion check_races(const subject &on, const trace &run, uniform_barriers uniform) {
  return race_checker(on, run, uniform).check();
}

} // namespace sheath::verify
