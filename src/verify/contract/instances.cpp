#include "verify/contract/instances.hpp"

namespace sheath::verify::contract {
namespace {

constexpr std::size_t most_instances = 700;
constexpr unsigned most_attempts = 6000;
constexpr std::size_t most_hints = 12;

bool mentions_any(term whole, llvm::ArrayRef<term> parts) {
  const subterms all(whole);
  return llvm::any_of(parts, [&](term each) { return all.contains(each); });
}

term copy_of(logic &with, term symbol) { return with.variable(to_string(symbol), symbol->range); }

} // namespace

instantiator::instantiator(writers &memory, const statement &goal, const fixed_values &fixed)
    : memory_(memory), with_(memory.with), goal_(goal), fixed_(fixed) {}

/// A counter that is null is the goal's own, or else the last. An induction may use no later iteration than the goal's.
term instantiator::instance_of(const statement &known, const item &ids, llvm::ArrayRef<term> counters) {
  const history &past = memory_.past;
  const std::size_t shared = shared_depth(known, goal_);
  term_list chosen;
  for (const auto [depth, index] : llvm::enumerate(known.loops)) {
    const scope &loop = past.scopes[index];
    const bool is_given = depth < counters.size() && counters[depth].exists();
    chosen.push_back(is_given         ? counters[depth]
                     : depth < shared ? loop.counter
                                      : past.instance(with_, loop.start, ids, chosen)(loop.count));
  }
  const term is_earlier = precedes(llvm::ArrayRef(chosen).take_front(shared), goal_.counters, with_.terms.truth(true));
  const bool is_own = ids == with_.own() && llvm::equal(chosen, llvm::ArrayRef(goal_.counters).take_front(shared));
  return implies(is_own ? known.guard : is_earlier && past.reaches(with_, known, ids, chosen),
                 past.instance(with_, known, ids, chosen)(known.formula));
}

term_list instantiator::own_instances(bool of_hints) {
  term_list found;
  for (const statement &each : memory_.past.hypotheses)
    if (each.position < goal_.position && each.is_hint == of_hints && !each.formula->is_true())
      if (const term instance = instance_of(each, with_.own(), {}); given_.insert(instance).second)
        found.push_back(instance);
  if (of_hints && found.size() > most_hints)
    found.erase(found.begin(), found.end() - most_hints);
  return found;
}

term instantiator::opened(term quantifier) {
  substitution fresh;
  for (const term each : llvm::drop_begin(quantifier->operands))
    fresh.set(each, witnesses_.emplace_back(copy_of(with_, each)));
  return fresh(quantifier->operands[0] >= 1);
}

void instantiator::add(term instance) {
  if (!instance->is_true() && given_.size() < most_instances && given_.insert(instance).second)
    found_.push_back(instance);
}

void instantiator::add_triggers(universal &to, term formula, unsigned depth) {
  simplifier simplest(memory_, with_.launch.facts, fixed_);
  simplest.allow_work(300'000);
  const auto is_candidate = [&](term part) {
    return part->kind == op::apply && with_.meaning_of(part).is != sense::state && mentions_any(part, to.variables);
  };
  for (const term part : subterms(simplest(formula))) {
    if (const term inner = with_.meaning_of(part).quantifier; inner.exists() && depth < 3) {
      llvm::append_range(to.variables, llvm::drop_begin(inner->operands));
      add_triggers(to, inner->operands[0], depth + 1);
    } else if (is_candidate(part) && llvm::none_of(subterms(part), [&](term within) {
                 return within != part && with_.meaning_of(within).is != sense::self && is_candidate(within);
               })) {
      to.triggers.push_back(part);
    }
  }
}

void instantiator::add_hypothesis(const statement &known) {
  if (known.formula->varies == variation::none || (known.loops.empty() && !with_.depends_on_item(known.formula)))
    return;
  universal &made = universals_.emplace_back();
  item ids = with_.own();
  for (term &id : ids)
    if (id->kind == op::symbol && !memory_.past.is_alone)
      made.variables.push_back(id = copy_of(with_, id));
  const auto counters = llvm::map_to_vector<4>(known.counters, [&](term each) { return copy_of(with_, each); });
  made.variables.append(counters);
  made.instance = [=, this, &known](const assignment &values) {
    item chosen = with_.own();
    for (const auto [id, variable] : llvm::zip(chosen, ids))
      id = values.contains(variable) ? values.lookup(variable) : id;
    return instance_of(known, chosen, llvm::map_to_vector(counters, [&](term each) { return values.lookup(each); }));
  };
  add_triggers(made, memory_.past.instance(with_, known, ids, counters)(known.formula));
}

/// What the explorer knows of the values that loops carry is true of every work-item too.
void instantiator::add_hypotheses() {
  const history &past = memory_.past;
  for (const statement &each : past.hypotheses)
    if (!each.is_hint && each.position < goal_.position)
      add_hypothesis(each);
  for (const fact &each : llvm::ArrayRef(past.run.facts).take_front(goal_.facts)) {
    if (!each.claim->is_opaque || each.is_minor)
      continue;
    statement &made = facts_.emplace_back();
    made.guard = each.condition;
    made.formula = each.claim;
    for (const auto [index, loop] : llvm::enumerate(past.scopes))
      if (loop.is == scope::kind::loop &&
          (mentions(each.claim, loop.counter) || mentions(each.condition, loop.counter))) {
        made.loops = loop.last.loops;
        made.counters = loop.last.counters;
      }
    add_hypothesis(made);
  }
}

void instantiator::add_quantifier(term name) {
  const term quantifier = with_.meaning_of(name).quantifier;
  universal &made = universals_.emplace_back();
  substitution fresh;
  for (const term each : llvm::drop_begin(quantifier->operands))
    fresh.set(each, made.required.emplace_back(copy_of(with_, each)));
  made.variables = made.required;
  const term body = fresh(quantifier->operands[0] >= 1);
  made.instance = [=, required = made.required](const assignment &values) {
    substitution chosen;
    term premise = name >= 1;
    for (const term each : required) {
      chosen.set(each, values.lookup(each));
      premise = premise && within(values.lookup(each), each->range);
    }
    return implies(premise, chosen(body));
  };
  add_triggers(made, body);
  // The ends of the range, and the variables of the goal, are worth trying where nothing matches.
  const term variable = made.required[0];
  term_list values = witnesses_;
  values.append(ends_of(!body, variable));
  for (const term each : made.required.size() == 1 ? values : term_list()) {
    assignment one;
    one[variable] = each;
    add(made.instance(one));
  }
}

void instantiator::find_quantifiers(term condition, bool is_positive) {
  if (!condition->is_opaque || !walked_.insert({condition, is_positive}).second)
    return;
  if (with_.meaning_of(condition).is == sense::named)
    return is_positive ? add_quantifier(condition)
                       : add(condition >= 1 || !opened(with_.meaning_of(condition).quantifier));
  const bool is_named = condition->kind == op::at_most && with_.meaning_of(condition->operands[0]).is == sense::named;
  for (const term each : condition->operands) {
    if (condition->kind != op::negation && !is_named)
      find_quantifiers(each, is_positive);
    if (condition->kind != op::all)
      find_quantifiers(each, !is_positive);
  }
}

std::vector<assignment> instantiator::unified(const universal &fact, const assignment &partial, term pattern,
                                              term actual) {
  const term_list open = llvm::filter_to_vector<4>(fact.variables, [&](term each) { return !partial.contains(each); });
  if (!mentions_any(pattern, open))
    return pattern->is_constant() && actual->is_constant() && pattern != actual ? std::vector<assignment>()
                                                                                : std::vector{partial};
  std::vector<assignment> results{partial};
  if (pattern->kind == op::apply) {
    if (actual->kind != op::apply || actual->value != pattern->value ||
        actual->operands.size() != pattern->operands.size())
      return results;
    for (const auto [mine, theirs] : llvm::zip(pattern->operands, actual->operands))
      for (const assignment &each : std::exchange(results, {}))
        llvm::append_range(results, unified(fact, each, mine, theirs));
    return results;
  }
  results.clear();
  const term plain = substitution_for(partial)(congruent(pattern, power_of_two(32)));
  for (assignment &each : guess_solutions(plain, actual, open)) {
    for (const auto &old : partial)
      each.insert(old);
    if (results.size() < 2)
      results.push_back(std::move(each));
  }
  return results;
}

void instantiator::match(const universal &fact, const assignment &partial, bool has_begun) {
  const auto *missing = llvm::find_if(fact.required, [&](term each) { return !partial.contains(each); });
  if (has_begun && missing == fact.required.end())
    return add(fact.instance(partial));
  for (const term trigger : fact.triggers) {
    if (missing != fact.required.end() && !mentions(trigger, *missing))
      continue;
    for (const term actual : applications_.lookup(static_cast<unsigned>(trigger->value))) {
      if (++attempts_ > most_attempts)
        return;
      for (const assignment &each : unified(fact, partial, trigger, actual))
        if (each.size() > partial.size())
          match(fact, each, true);
    }
  }
}

term_list instantiator::instances_for(llvm::ArrayRef<term> question) {
  if (!std::exchange(has_hypotheses_, true))
    add_hypotheses();
  const std::size_t old = seen_.size();
  for (const term each : with_.launch.narrowed_contents) // the question may have only their values
    seen_.add(each);
  for (const term each : question) {
    seen_.add(each);
    find_quantifiers(each, true);
  }
  for (const term part : llvm::drop_begin(seen_, old))
    if (part->kind == op::apply)
      applications_[static_cast<unsigned>(part->value)].push_back(part);
  for (const universal &each : universals_)
    match(each, {}, false);
  return std::exchange(found_, {});
}

} // namespace sheath::verify::contract
