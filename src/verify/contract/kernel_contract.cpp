#include "verify/contract/kernel_contract.hpp"

#include "verify/check/evidence.hpp"
#include "verify/contract/counterexample.hpp"
#include "verify/contract/definitions.hpp"
#include "verify/contract/judge.hpp"
#include "verify/contract/reading.hpp"
#include "verify/contract/satisfiability.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify::contract {
namespace {

constexpr std::size_t most_instances = 64;

/// Once a precondition has bounded an extent, its id is bounded too.
void narrow_ids(world &launch) {
  bool is_narrower = false;
  for (identity *each : {&launch.first, &launch.second}) {
    for (const auto [id, extent] :
         llvm::zip(llvm::concat<term>(each->group, each->local), llvm::concat<term>(launch.groups, launch.items))) {
      is_narrower |= id->kind == op::symbol && launch.terms.narrow(id, {0, std::max<wide>(extent->range.high - 1, 0)});
      id = id + 0;
    }
  }
  for (term &old : launch.facts)
    old = is_narrower ? refreshed(old) : old;
}

/// The values of a variable at which a quantifier's body reads one of `elements`.
term_list matches(term body, term variable, const subterms &elements, const world &launch) {
  llvm::SmallSetVector<term, 8> found;
  for (const term pattern : subterms(body)) {
    if (pattern->kind != op::apply || !launch.contents.contains(static_cast<unsigned>(pattern->value)))
      continue;
    for (const term actual : elements)
      if (actual->kind == op::apply && actual->value == pattern->value)
        if (const term value = guess_solutions(pattern->operands[0], actual->operands[0], variable)[0].lookup(variable);
            value.exists())
          found.insert(value);
  }
  return {found.begin(), found.end()};
}

/// What facts of the form `a ==> b` say of the elements in an access's offset, in the form that an estimator can use.
term consequences(world &launch, const trace &run, const access &made) {
  term_list known(launch.facts.begin(), launch.facts.end()), found;
  known.push_back(made.guard);
  estimator under(known);
  const term premise = premise_of(launch, run, made, {made.offset});
  const subterms used(made.offset);
  const auto is_used = [&](term part) { return part->kind == op::apply && used.contains(part); };
  for (const term each : launch.facts) {
    if (!each->is_opaque || each->kind != op::negation || each->operands[0]->kind != op::all)
      continue;
    auto open = llvm::filter_to_vector(each->operands[0]->operands, [&](term part) { return !under.proves(part); });
    // The range of one element may follow from the others, as that of a sparse row's entries does.
    if (open.size() > 1 && llvm::any_of(subterms(each), is_used))
      llvm::erase_if(open,
                     [&](term part) { return launch.oracle.solve_linear(premise && !part).is == answer::impossible; });
    if (open.size() == 1)
      found.push_back(!open[0]);
  }
  return conjoin(launch.terms, found);
}

} // namespace

bool has_contract(const ir::kernel &kernel) {
  const std::optional<written::specification> contracts = written::specification_of(*kernel.function->getParent());
  return contracts && contracts->marked(kernel) != nullptr;
}

std::unique_ptr<kernel_contract> kernel_contract::of(const subject &on) {
  if (!has_contract(on.kernel))
    return nullptr;
  return std::make_unique<kernel_contract>(on, *written::specification_of(*on.kernel.function->getParent()));
}

kernel_contract::kernel_contract(const subject &on, written::specification contracts)
    : on_(on), contracts_(std::move(contracts)), marked_(*contracts_.marked(on.kernel)), with_(on.launch, contracts_) {}

report::finding kernel_contract::unsatisfiable(unsigned clause) const {
  return {"verify.assumption", report::severity::refused,
          "no launch of '" + marked_.name + "' satisfies the precondition '" + contracts_.clauses[clause].text +
              "', with all else that is assumed",
          contracts_.clauses[clause].where};
}

std::optional<report::finding> kernel_contract::take_preconditions(const launch &known, bool is_from_host) {
  for (report::finding &each : define_functions(with_, marked_))
    result_.add(std::move(each));
  for (const auto [source, value] : llvm::zip(marked_.parameters, on_.arguments))
    if (is_from_host && marked_.closure_size != 0 && source.size == 0) // only the contract names it
      on_.launch.approximate.insert(value);
  const llvm::SaveAndRestore exactly(on_.launch.may_limit_sizes, !is_from_host);
  const auto take_one = [&](const claim &each) { take(each, is_from_host ? &known : nullptr); };
  if (const std::optional<unmodelled> gap = record(with_, marked_, on_.arguments, {.take_clause = take_one}).run.gap)
    result_.add(not_modelled(*gap, marked_));
  if (!refusal_ && !on_memory_.empty() && follows(with_, on_memory_, with_.terms.truth(false)))
    refusal_ = unsatisfiable(last_clause_);
  if (is_broken_ && !refusal_) { // perhaps by every launch
    world any(on_.kernel, {}, assuming::nothing);
    const subject alone{on_.kernel, any, any.bind(on_.kernel, {})};
    return kernel_contract(alone, contracts_).take_preconditions({}, false);
  }
  return refusal_;
}

bool kernel_contract::may_be_vacuous() const {
  return !is_broken_ && !assumed_.empty() &&
         (!is_plain_ || on_.launch.oracle.solve(conjoin(with_.terms, on_.launch.facts)).is != answer::possible);
}

std::optional<report::finding> kernel_contract::find_launch() {
  define_functions(with_, marked_);
  on_.launch.may_limit_sizes = false;
  term_list conditions;
  std::vector<unsigned> clauses;
  const auto take_one = [&](const claim &each) {
    for (const term part : parts_of(each)) {
      conditions.push_back(implies(each.guard, part));
      clauses.push_back(each.clause);
    }
  };
  record(with_, marked_, on_.arguments, {.take_clause = take_one});
  const satisfiability found = contract::find_launch(with_, conditions);
  if (found.is == answer::possible)
    return std::nullopt;
  report::finding made = unsatisfiable(clauses[found.culprit]);
  if (found.is == answer::undecided) {
    made.level = report::severity::undecided;
    made.message = "cannot tell whether any" + made.message.substr(2) + "; if none does, a proof would mean nothing";
  }
  return made;
}

term_list kernel_contract::parts_of(const claim &precondition) {
  substitution initially;
  initially.set(with_.now, with_.state_at(0, with_.own()));
  return conjuncts_of(initially(precondition.formula));
}

void kernel_contract::take(const claim &precondition, const launch *known) {
  if (refusal_ || is_broken_)
    return;
  bool is_assumed = false;
  for (const term part : parts_of(precondition)) {
    const term condition = refreshed(implies(precondition.guard, part));
    if (known == nullptr || is_unseen(condition) || !meets(condition, precondition.clause, *known))
      is_assumed = true;
    if (is_broken_)
      return;
    is_plain_ &= condition->is_of_launch() &&
                 llvm::count_if(subterms(condition), [&](term each) { return on_.launch.region_at(each); }) < 2;
    learn(condition);
    last_clause_ = with_.is_data(condition) ? precondition.clause : last_clause_;
  }
  if (is_assumed)
    assumed_.push_back(contracts_.clauses[precondition.clause].text);
  if (!precondition.formula->is_true() && on_.launch.oracle.refutes(conjoin(with_.terms, on_.launch.facts)))
    refusal_ = unsatisfiable(precondition.clause);
}

/// Whether a condition is about a ghost parameter, or a buffer of which the host code shows nothing.
bool kernel_contract::is_unseen(term condition) const {
  return !with_.is_data(condition) && llvm::any_of(subterms(condition), [&](term part) {
    const region *target = on_.launch.region_at(part);
    return with_.unseen.contains(part) || (target != nullptr && target->is_assumed_separate);
  });
}

bool kernel_contract::meets(term condition, unsigned clause, const launch &known) {
  const solution found = with_.is_data(condition)
                             ? solution()
                             : on_.launch.oracle.solve(!condition && conjoin(with_.terms, on_.launch.facts));
  if (found.is == answer::impossible || llvm::is_contained(known.established, clause) ||
      (with_.is_data(condition) && follows(with_, on_memory_, condition)))
    return true;
  is_broken_ = found.is == answer::possible && !condition->is_opaque && !is_approximate(on_.launch, condition);
  const written::clause &source = contracts_.clauses[clause];
  result_.findings.push_back(
      {.rule = "verify.precondition",
       .level = is_broken_ ? report::severity::violated : report::severity::undecided,
       .message = is_broken_ ? "this launch breaks the precondition '" + source.text + "', " +
                                   describe_launch(with_, marked_, on_.arguments, found.values,
                                                   with_.depends_on_item(condition))
                             : "cannot tell whether this launch meets the precondition '" + source.text + "'",
       .where = known.where,
       .related = {{source.where, "the precondition is here"}}});
  result_.is = std::max(result_.is, is_broken_ ? verdict::violated : verdict::unknown);
  return false;
}

/// What is true of each work-item is true of the first and of the last, which shows most contradictions.
void kernel_contract::learn(term condition) {
  world &launch = on_.launch;
  const auto [first, last] = with_.outermost_items();
  for (const item &ids : {with_.own(), first, last}) {
    const term instance = with_.as_item(ids)(condition);
    if (with_.is_data(instance) && !llvm::is_contained(on_memory_, instance))
      on_memory_.push_back(instance);
    if (llvm::all_of(subterms(instance), [&](term part) { return with_.meaning_of(part).is == sense::none; }))
      launch.learn(instance);
  }
  narrow_ids(launch);
}

void kernel_contract::apply_preconditions(trace &run) {
  if (on_memory_.empty())
    return;
  world &launch = on_.launch;
  subterms used;
  for (const access &each : run.accesses)
    for (const term part : {each.offset, each.guard, each.bytes})
      used.add(part);
  for (const meeting &each : run.meetings)
    used.add(each.guard);
  accesses_depend_on_memory_ |= llvm::any_of(used, [](term part) { return part->is_opaque; });

  substitution other;
  rename(other, launch.first, launch.second);
  std::size_t count = 0;
  const std::function<void(term, llvm::ArrayRef<term>, bool)> instantiate =
      [&](term body, llvm::ArrayRef<term> variables, bool is_inner) {
        if (variables.empty()) {
          for (const term each : conjuncts_of(body))
            if (const term inner = with_.as_quantifier(each); inner.exists())
              instantiate(inner->operands[0] >= 1, llvm::ArrayRef(inner->operands).drop_front(), is_inner);
            else if (is_inner && count++ < most_instances)
              launch.learn(each);
          return;
        }
        for (term value : matches(body, variables[0], used, launch)) {
          // A second variable is another work-item's index, as in a precondition that says that indices differ.
          value = is_inner && value->newest <= launch.first.self->id ? other(value) : value;
          substitution chosen;
          chosen.set(variables[0], value);
          instantiate(implies(within(value, variables[0]->range), chosen(body)), variables.drop_front(), true);
        }
      };
  for (const term each : on_memory_)
    instantiate(each, {}, false);
  for (access &each : run.accesses)
    if (each.offset->is_opaque)
      each.guard = each.guard && consequences(launch, run, each);
}

void kernel_contract::doubt_witnesses(conclusion &found) const {
  if (!accesses_depend_on_memory_ || found.is != verdict::violated)
    return;
  found.is = verdict::unknown;
  for (report::finding &each : found.findings)
    if (std::exchange(each.level, report::severity::undecided) == report::severity::violated)
      each.message += ", unless the preconditions on memory rule that out";
}

conclusion kernel_contract::check(std::array<verdict, 3> safety, std::vector<std::string> &assumes) {
  if (is_broken_)
    return result_;
  const bool is_deterministic = safety[0] == verdict::proved && safety[1] == verdict::proved;
  const judgement found = judge(with_, on_, marked_, {}, is_deterministic);
  for (const report::finding &each : found.findings)
    result_.add(each);
  if (!on_.launch.size_limits.empty() && !on_memory_.empty() && follows(with_, on_memory_, with_.terms.truth(false)))
    result_.add(unsatisfiable(last_clause_));
  for (report::finding &each : result_.findings)
    for (const auto [source, value] : llvm::zip(marked_.parameters, on_.arguments))
      if (source.size == 0 && on_.launch.approximate.contains(value))
        each.related.push_back({marked_.where, "only the contract names '" + source.name +
                                                   "', so no launch passes it; add `(void)" + source.name +
                                                   ";` to the kernel"});
  if (result_.is == verdict::proved && (!is_deterministic || safety[2] != verdict::proved))
    result_.add({"verify.contract", report::severity::undecided,
                 "the contract of '" + marked_.name +
                     "' is not proved, because that needs a kernel without races, divergent barriers and overruns",
                 marked_.where});
  for (const term limit : on_.launch.size_limits) // a later one may have replaced it
    llvm::erase(assumes, to_string(limit));
  // The contract may name buffers that the kernel does not touch.
  const auto is_separation = [](const std::string &text) { return text.ends_with(" do not overlap"); };
  for (const std::string &each : found.assumes)
    if (const auto old = llvm::find_if(assumes, is_separation); is_separation(each) && old != assumes.end())
      *old = each;
    else if (!llvm::is_contained(assumes, each))
      assumes.push_back(each);
  assumes.insert(assumes.begin(), assumed_.begin(), assumed_.end());
  return result_;
}

} // namespace sheath::verify::contract
