#include "verify/contract/judge.hpp"

#include "verify/check/evidence.hpp"
#include "verify/contract/counterexample.hpp"
#include "verify/contract/resources.hpp"
#include "verify/contract/stability.hpp"
#include "verify/explain.hpp"
#include "verify/trace/names.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify::contract {
namespace {

using report::severity;
using written::role;

constexpr std::size_t most_failures = 4;

/// As in `the postcondition 'a[i] == 0'`.
std::string title_of(const written::clause &source) {
  constexpr const char *names[] = {"precondition", "postcondition", "loop invariant", "kernel invariant",
                                   "assertion",    "assumption",    "measure"};
  return std::string(source.is_of_barrier ? "the barrier's " : "the ") + names[static_cast<int>(source.is)] + " '" +
         source.text + "'";
}

class examiner {
public:
  examiner(logic &with, const subject &on, const ir::kernel &marked, const recording &how, bool is_deterministic)
      : with_(with), on_(on), marked_(marked), how_(how), past_(record(with, marked, on.arguments, how)),
        memory_(with, past_) {
    if (past_.run.gap) {
      result.findings.push_back(gap_finding(*past_.run.gap, marked));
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
      result.findings.push_back(gap_finding({.what = "arithmetic on numbers this large"}, marked));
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
    const llvm::SaveAndRestore facts(launch.facts);
    const llvm::SaveAndRestore groups(launch.groups), items(launch.items);
    const llvm::SaveAndRestore exactly(launch.may_limit_sizes, false);
    const auto pin = [&](term &value) {
      const term fixed = with_.terms.constant(evaluate(value, values));
      launch.facts.push_back(equal(std::exchange(value, fixed), fixed));
    };
    term_list arguments = on_.arguments;
    for (const auto [formal, value] : llvm::zip(marked_.function->args(), arguments))
      if (formal.getType()->isIntegerTy() && launch.region_in(value) == nullptr)
        pin(value);
    llvm::for_each(llvm::concat<term>(launch.groups, launch.items), pin);
    launch.facts.push_back(with_.is_valid(with_.own()));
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

} // namespace

judgement judge(logic &with, const subject &on, const ir::kernel &marked, recording how, bool is_deterministic) {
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

} // namespace sheath::verify::contract
