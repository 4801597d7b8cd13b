#include "verify/host_logic/knowledge.hpp"

#include "verify/contract/counterexample.hpp"
#include "verify/parts.hpp"

namespace sheath::verify::host_logic {
namespace {

using contract::statement;

/// Looks for inputs, and values of the goal's variables, with which the goal is proved to be false.
std::optional<std::string> refute(contract::writers &memory, const values &numbers, const statement &goal,
                                  const contract::doubt &left) {
  contract::logic &with = memory.with;
  const term failure = conjoin(with.terms, left.premises) && !left.conclusion;
  for (const valuation &tried : contract::likely_values(memory, goal, left)) {
    contract::fixed_values fixed;
    std::string text;
    for (const term each : free_symbols(with, goal.guard && failure)) {
      if (!numbers.is_exact(each) && each->varies == variation::none) // as an address is
        continue;
      fixed.atoms[each] = with.terms.constant(each->range.nearest(evaluate(each, tried)));
      if (contract::mentions(failure, each) && to_string(each) != "an id")
        text += (text.empty() ? ", with " : ", ") + to_string(each) + " = " + to_string(fixed.atoms[each]);
    }
    statement denial = goal;
    denial.guard = with.terms.truth(true);
    const auto follows = [&](term formula) {
      denial.formula = formula;
      return !contract::prove(memory, denial, fixed);
    };
    if (follows(goal.guard && failure) && !follows(with.terms.truth(false)))
      return text;
  }
  return std::nullopt;
}

} // namespace

void knowledge::add(fact known, llvm::ArrayRef<const version *> about) {
  // A value that only a kernel knows, such as a ghost's, may differ from one work-item or launch to the next.
  if (llvm::any_of(free_symbols(with_, known.formula),
                   [&](term each) { return each->varies != variation::none || with_.unseen.contains(each); }))
    return;
  const fact &kept = facts_.emplace_back(std::move(known));
  for (const version *each : about.empty() ? llvm::ArrayRef<const version *>({nullptr}).vec() : about.vec())
    about_[each].push_back(&kept);
}

std::vector<const fact *> knowledge::bearing_on(term guard, term goal, ruling &result) const {
  llvm::SetVector<const version *> reached;
  llvm::SetVector<const fact *> found;
  reached.insert(nullptr);
  reached.insert_range(memory_.in(goal));
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const version *subject = reached[next];
    if (subject != nullptr && !about_.contains(subject) && !subject->definition)
      result.blanks.push_back(subject);
    for (const fact *each : about_.lookup(subject))
      if (!(guard && each->guard)->is_false() && found.insert(each))
        reached.insert_range(memory_.in(each->formula));
  }
  return {found.begin(), found.end()};
}

ruling knowledge::ask(term guard, term goal) {
  ruling result;
  contract::history past{.is_alone = true};
  statement said;
  said.guard = with_.terms.truth(true);
  term known = guard;
  for (const fact *each : bearing_on(guard, goal, result)) {
    if (each->promised_by != nullptr)
      result.rests_on.insert(each->promised_by);
    append_new(result.assumes, each->assumes);
    for (const term part : conjuncts_of(each->formula)) {
      said.formula = implies(relative_to(each->guard, guard), part);
      if (with_.is_data(said.formula))
        past.hypotheses.push_back(said);
      else
        known = known && said.formula;
    }
  }
  said.position = 1;
  said.guard = known;
  said.formula = goal;
  contract::writers memory(with_, past);
  const std::optional<contract::doubt> left = contract::prove(memory, said);
  const std::optional<std::string> example = left ? refute(memory, numbers_, said, *left) : std::nullopt;
  result.example = example.value_or("");
  if (!with_.terms.is_spoiled() && (!left || example))
    result.is = left ? verdict::violated : verdict::proved;
  return result;
}

} // namespace sheath::verify::host_logic
