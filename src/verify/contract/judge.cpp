#include "verify/contract/judge.hpp"

#include "ir/location.hpp"
#include "verify/contract/counterexample.hpp"
#include "verify/contract/resources.hpp"
#include "verify/contract/stability.hpp"
#include "verify/explain.hpp"
#include "verify/parts.hpp"
#include "verify/trace/names.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify::contract {
namespace {

using report::severity;
using written::role;

constexpr std::size_t most_failures = 4;
constexpr std::size_t most_sizes = 12;

/// As in `the postcondition 'a[i] == 0'`.
std::string title_of(const written::clause &source) {
  constexpr const char *names[] = {"precondition", "postcondition", "loop invariant", "kernel invariant",
                                   "assertion",    "assumption",    "measure"};
  return std::string(source.is_of_barrier ? "the barrier's " : "the ") + names[static_cast<int>(source.is)] + " '" +
         source.text + "'";
}

/// While it lives, the launch has the geometry and the arguments that it is given.
class special_case {
public:
  explicit special_case(logic &with)
      : with_(with), groups_(with.launch.groups), items_(with.launch.items), first_(with.launch.facts.size()) {}
  special_case(const special_case &) = delete;
  ~special_case() {
    with_.launch.facts.erase(with_.launch.facts.begin() + first_, with_.launch.facts.begin() + first_ + count_);
  }

  void fix(term &value, wide fixed) {
    const term old = std::exchange(value, with_.terms.constant(fixed));
    with_.launch.facts.push_back(equal(old, fixed) && with_.is_valid(with_.own()));
    ++count_;
  }

private:
  logic &with_;
  llvm::SaveAndRestore<std::array<term, 3>> groups_, items_;
  std::size_t first_, count_ = 0;
};

class examiner {
public:
  examiner(logic &with, const subject &on, const ir::kernel &marked, const recording &how, bool is_deterministic)
      : with_(with), on_(on), marked_(marked), how_(how), past_(record(with, marked, on.arguments, how)),
        memory_(with, past_) {
    if (past_.run.gap) {
      result.findings.push_back(not_modelled(*past_.run.gap, marked));
      return;
    }
    result.findings = check_resources(memory_, on, marked);
    if (is_deterministic) {
      if (!past_.is_alone)
        llvm::append_range(result.findings, find_unstable_clauses(with, past_, marked));
      prove_goals();
      check_assumptions();
    }
    if (with.terms.is_spoiled())
      result.findings.push_back(not_modelled({.what = "arithmetic on numbers this large"}, marked));
    list_assumed();
  }

  bool could_unroll_more() const { return past_.could_unroll_more; }

  judgement result;

private:
  const written::clause &clause_of(const statement &said) const { return with_.contracts.clauses[said.clause]; }

  void prove_goals() {
    llvm::DenseSet<unsigned> failed;
    for (const statement &goal : past_.goals) {
      if (failed.contains(goal.clause) || failed.size() >= most_failures || goal.formula->is_true())
        continue;
      if (const std::optional<doubt> left = prove(memory_, goal)) {
        failed.insert(goal.clause);
        result.findings.push_back(explain(goal, *left));
      }
    }
  }

  /// An assumption that is false wherever it is reached would prove anything after it.
  void check_assumptions() {
    llvm::SmallMapVector<unsigned, bool, 4> is_possible;
    for (const statement &each : past_.hypotheses) {
      if (!each.is_assumed || (clause_of(each).is != role::assumption && !past_.is_alone) || is_possible[each.clause])
        continue;
      statement denial = each;
      denial.formula = !each.formula;
      is_possible[each.clause] = prove(memory_, denial).has_value();
    }
    for (const auto &[clause, possible] : is_possible)
      if (const written::clause &source = with_.contracts.clauses[clause]; !possible)
        result.findings.push_back(
            {"verify.assumption", severity::refused, "no launch satisfies " + title_of(source), source.where});
    if (with_.launch.oracle.refutes(conjoin(with_.terms, with_.launch.facts)))
      result.findings.push_back({"verify.assumption", severity::refused,
                                 "no launch of '" + marked_.name + "' satisfies all that is assumed of it",
                                 marked_.where});
  }

  void list_assumed() {
    result.assumes = list_assumptions(on_, past_.run, {});
    for (const statement &each : past_.hypotheses)
      if (each.is_assumed && clause_of(each).is == role::assumption)
        result.assumes.push_back(clause_of(each).text + ", at line " + std::to_string(clause_of(each).where.line));
    if (with_.takes_reals)
      result.assumes.emplace_back("floating-point arithmetic is real arithmetic, without rounding, overflow or NaN");
    else if (with_.compares_floats)
      result.assumes.emplace_back(
          "'==' in the contract compares floating-point numbers by their bits, and takes all NaNs as one");
  }

  /// Runs a launch of one size without summaries, so that values which refute a clause are sure to.
  std::optional<std::string> refute_at(const valuation &values, unsigned clause) {
    world &launch = with_.launch;
    special_case one(with_);
    const llvm::SaveAndRestore exactly(launch.may_limit_sizes, false);
    const auto pin = [&](term &value) { one.fix(value, evaluate(value, values)); };
    term_list arguments = on_.arguments;
    for (const auto [formal, value] : llvm::zip(marked_.function->args(), arguments))
      if (formal.getType()->isIntegerTy() && launch.region_in(value) == nullptr)
        pin(value);
    llvm::for_each(llvm::concat<term>(launch.groups, launch.items), pin);
    const history exact =
        record(with_, marked_, arguments, {.of = how_.of, .unrolls_despite_invariants = true, .hides_helpers = false});
    writers memory(with_, exact);
    for (const statement &goal : exact.goals)
      if (goal.clause == clause && !exact.run.gap && exact.is_exact)
        if (const std::optional<doubt> left = prove(memory, goal))
          return find_counterexample(memory, goal, *left, arguments, marked_);
    return std::nullopt;
  }

  report::finding explain(const statement &goal, const doubt &left) {
    const written::clause &source = clause_of(goal);
    report::finding made{"verify.contract", severity::undecided, "", source.where};
    if (goal.asks == duty::by_store)
      made.related.push_back({place_of(goal.at, marked_), "at this store"});
    if (const llvm::DILocation *at = goal.at != nullptr ? goal.at->getDebugLoc().get() : nullptr;
        at != nullptr && at->getInlinedAt() != nullptr && marked_.closure_size == 0 &&
        at->getScope()->getSubprogram()->getLine() != marked_.where.line)
      made.related.push_back({ir::location_of(at->getInlinedAt()), "in this call"});
    std::vector<valuation> likely;
    std::optional<std::string> example =
        past_.is_exact ? find_counterexample(memory_, goal, left, on_.arguments, marked_) : std::nullopt;
    if (!example)
      likely = likely_values(memory_, goal, left);
    for (const valuation &values : likely)
      if (!example && !past_.is_exact)
        example = refute_at(values, goal.clause);
    if (example && with_.launch.approximate.empty()) {
      made.level = severity::violated;
      made.message =
          title_of(source) + (goal.asks == duty::by_store ? " is broken by a store " : " is false ") + *example;
      return made;
    }
    constexpr const char *duties[] = {"", " before the loop", " after an iteration", " after a store"};
    made.message = "cannot prove " + title_of(source) + duties[static_cast<int>(goal.asks)];
    if (example)
      made.message += "; it is false " + *example + ", if the host can pass that";
    else if (left.ran_out)
      made.message += " within the limit on work";
    else if (!likely.empty())
      made.message += "; what is known does not exclude a failure " +
                      describe_launch(with_, marked_, on_.arguments, likely[0],
                                      !past_.is_alone && with_.depends_on_item(goal.formula)) +
                      describe_variables(with_, left, likely[0]);
    if (!example)
      add_remedies(goal, made);
    return made;
  }

  /// Points at what the proof knows only by its annotations.
  void add_remedies(const statement &goal, report::finding &to) const {
    for (const scope &each : past_.scopes) {
      if (each.start.position >= goal.position || (each.is != scope::kind::loop && !each.is_hidden))
        continue;
      const report::related_place place{place_of(each.start.at, marked_),
                                        each.is_hidden ? "only its postconditions are known of this helper"
                                                       : "this loop may need a stronger invariant"};
      if (to.related.size() < most_failures && !llvm::is_contained(to.related, place))
        to.related.push_back(place);
    }
  }

  logic &with_;
  const subject &on_;
  const ir::kernel &marked_;
  const recording how_;
  const history past_;
  writers memory_;
};

judgement judge_once(logic &with, const subject &on, const ir::kernel &marked, recording how, bool is_deterministic) {
  const examiner by_induction(with, on, marked, how, is_deterministic);
  const auto is_open = [](const report::finding &each) { return each.level == severity::undecided; };
  if (by_induction.result.findings.empty() || !by_induction.could_unroll_more() ||
      !llvm::all_of(by_induction.result.findings, is_open))
    return by_induction.result;
  // The invariants of a short loop may be true of each iteration without being inductive.
  how.unrolls_despite_invariants = true;
  const examiner unrolled(with, on, marked, how, is_deterministic);
  return llvm::any_of(unrolled.result.findings, is_open) ? by_induction.result : unrolled.result;
}

/// The sizes of group that the preconditions allow, if there are several but few, as with the powers of two.
std::vector<wide> few_sizes(const world &launch) {
  const term size = launch.items[0];
  const auto is_other = [&](term part) {
    return part != size && (part->kind == op::symbol || part->kind == op::apply);
  };
  const term allowed =
      conjoin(*size->store,
              llvm::filter_to_vector(launch.facts, [&](term each) { return llvm::none_of(subterms(each), is_other); }));
  std::vector<wide> sizes;
  for (wide value = size->range.low; size->kind == op::symbol && value <= size->range.high; ++value) {
    if (evaluate(allowed, {{size, value}}) != 0)
      sizes.push_back(value);
    if (sizes.size() > most_sizes)
      return {};
  }
  return sizes;
}

} // namespace

report::finding not_modelled(const unmodelled &gap, const ir::kernel &marked) {
  return {"verify.not-modelled", severity::undecided,
          "the contract of '" + marked.name + "' is not proved, because " + gap.what + " is not modelled",
          place_of(gap.at, marked)};
}

judgement judge(logic &with, const subject &on, const ir::kernel &marked, recording how, bool is_deterministic) {
  const std::vector<wide> sizes = few_sizes(with.launch);
  if (sizes.empty())
    return judge_once(with, on, marked, how, is_deterministic);
  judgement all;
  for (const wide size : sizes) {
    special_case one(with);
    one.fix(with.launch.items[0], size);
    if (with.launch.oracle.refutes(conjoin(with.terms, with.launch.facts)))
      continue;
    judgement found = judge_once(with, on, marked, how, is_deterministic);
    if (!found.findings.empty())
      return found;
    for (const term limit : with.launch.size_limits)
      llvm::erase(all.assumes, to_string(limit));
    append_new(all.assumes, found.assumes);
  }
  return all.assumes.empty() ? judge_once(with, on, marked, how, is_deterministic) : all;
}

} // namespace sheath::verify::contract
