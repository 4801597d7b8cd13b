// The prover works on both sides. What it cannot refute of the conditions gives a candidate; and where it cannot prove
// that the candidate meets a condition, the values that show it give an instance, which the next one has to meet.
#include "verify/contract/satisfiability.hpp"

#include "verify/contract/candidate.hpp"
#include "verify/contract/prover.hpp"
#include "verify/effort.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify::contract {
namespace {

constexpr unsigned most_candidates = 24;
constexpr unsigned most_mendings = 4;
constexpr wide longest_region = power_of_two(48);
constexpr std::int64_t effort_for_a_search = 4'000'000;

class search {
public:
  search(logic &with, llvm::ArrayRef<term> conditions) : with_(with), conditions_(conditions) {
    for (const term each : conditions)
      for (const item &ids : with.outermost_items())
        assume(with.as_item(ids)(each));
  }

  satisfiability run() {
    std::size_t culprit = conditions_.size() - 1;
    for (unsigned round = 0; round < most_candidates && !is_out_of_effort(); ++round) {
      writers known(with_, assumed_);
      const std::optional<doubt> left = prove(known, claiming(with_.terms.truth(false)), {.seeks_launch = true});
      if (!left)
        return {answer::impossible, culprit};
      std::optional<candidate> tried = left->question.exists()
                                           ? candidate::of(plain_, left->question && are_regions_apart(), conditions_)
                                           : std::nullopt;
      if (!tried)
        break;
      const std::size_t instances = assumed_.hypotheses.size();
      const std::optional<std::size_t> unmet = first_unmet(*tried);
      if (!unmet)
        return {is_real(*tried) ? answer::possible : answer::undecided, culprit};
      culprit = *unmet;
      if (assumed_.hypotheses.size() == instances)
        break;
    }
    return {answer::undecided, culprit};
  }

private:
  statement claiming(term formula, std::size_t position = 1) const {
    statement made;
    made.guard = with_.terms.truth(true);
    made.formula = formula;
    made.position = position;
    return made;
  }

  void assume(term condition) {
    for (const term each : conjuncts_of(condition))
      if (llvm::none_of(assumed_.hypotheses, [&](const statement &old) { return old.formula == each; }))
        assumed_.hypotheses.push_back(claiming(each, 0));
  }

  /// Every proof takes it that two regions do not overlap, however long they are.
  term are_regions_apart() const {
    const term_list bases =
        llvm::filter_to_vector<4>(free_symbols(with_, conjoin(with_.terms, conditions_)), [&](term each) {
          return with_.launch.region_at(each) != nullptr && !llvm::is_contained(conditions_, equal(each, 0));
        });
    term_list tests;
    for (const auto [index, base] : llvm::enumerate(bases))
      for (const term other : llvm::ArrayRef(bases).take_front(index))
        tests.push_back(!within(base - other, {-longest_region, longest_region}));
    return conjoin(with_.terms, tests);
  }

  std::optional<std::size_t> first_unmet(candidate &tried) {
    for (unsigned mendings = 0, index = 0; index < conditions_.size();) {
      const std::optional<doubt> left = prove(plain_, claiming(conditions_[index]), tried.as_fixed());
      if (!left) {
        ++index;
        continue;
      }
      assume_instance(*left);
      if (++mendings > most_mendings || !tried.mend(left->premises, left->conclusion))
        return index;
      index = 0;
    }
    return std::nullopt;
  }

  void assume_instance(const doubt &left) {
    const term general = implies(with_.is_valid(with_.own()) && conjoin(with_.terms, left.premises), left.conclusion);
    substitution chosen;
    for (const term each : free_symbols(with_, general))
      if (each->varies != variation::none && each != with_.launch.first.self)
        chosen.set(each, with_.terms.constant(evaluate(each, left.values)));
    assume(chosen(general));
  }

  /// The proofs about a candidate rest on the world's facts, so it has to meet those too.
  bool is_real(const candidate &tried) {
    const std::optional<doubt> left = prove(plain_, claiming(with_.terms.truth(false)), tried.as_fixed());
    return left && left->is_model;
  }

  logic &with_;
  const llvm::ArrayRef<term> conditions_;
  history assumed_{.is_alone = true};
  const history nothing_{.is_alone = true};
  writers plain_{with_, nothing_};
};

} // namespace

satisfiability find_launch(logic &with, llvm::ArrayRef<term> conditions) {
  if (conditions.empty())
    return {};
  const llvm::SaveAndRestore exactly(with.launch.may_limit_sizes, false);
  satisfiability found;
  spend_at_most(effort_for_a_search, [&] { found = search(with, conditions).run(); });
  return {with.terms.is_spoiled() ? answer::undecided : found.is, found.culprit};
}

} // namespace sheath::verify::contract
