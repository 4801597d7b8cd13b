// Guessing and checking what holds in every iteration of a loop.
#include "verify/trace/recurrences.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

constexpr std::size_t most_guessed_values = 8;

} // namespace

/// Candidates, in terms of the probe's symbols, for the values that have no closed form.
term_list recurrences::guesses() const {
  std::vector<const carried_value *> open;
  for (const carried_value &each : values)
    if (!each.is_exact && each.is != carried_value::role::clock && each.bits > 1 && each.feeds_address &&
        open.size() < most_guessed_values)
      open.push_back(&each);
  term_list found;
  for (const carried_value *each : open) {
    const term value = each->symbol;
    found.append({value <= each->initial, each->initial <= value});
    if (each->is == carried_value::role::integer)
      found.append({value >= 0, value >= 1});
    if (const interval step = congruent(each->next - value, power_of_two(each->bits))->range;
        step.low >= -65536 && step.high <= 65536)
      found.append({value <= each->initial + counter * step.high, each->initial + counter * step.low <= value});
    for (const carried_value *other : open)
      if (other != each && other->is == each->is && other->bits == each->bits && (each->is_tested || other->is_tested))
        found.append(
            {value <= other->symbol, value <= other->symbol + 1, value <= other->initial, other->initial <= value});
    for (const term test : conjuncts_of(again_))
      if (const term excess = excess_of(test); excess.exists() && subterms(excess).contains(value))
        if (llvm::all_of(polynomial(excess).parts,
                         [&](const auto &part) { return part.first->kind == op::symbol || is_invariant(part.first); }))
          found.append({test, excess <= 1});
  }
  llvm::erase_if(found, [](term guess) { return guess->is_true() || guess->is_false(); });
  return found;
}

/// Drops guesses until the rest hold after the substitution `then`, wherever `context` does.
void recurrences::keep_provable(term_list &guesses, substitution &then, term context, bool is_step) {
  world &launch = at_.launch;
  while (!guesses.empty()) {
    const term before = is_step ? context && conjoin(launch.terms, guesses) : context;
    const auto refutation = [&](llvm::ArrayRef<term> claims) {
      const term question = before && !conjoin(launch.terms, llvm::to_vector(llvm::map_range(claims, std::ref(then))));
      return launch.oracle.solve_linear(
          question && context_of(launch, llvm::ArrayRef(at_.facts).take_front(is_step ? at_.facts.size() : first_fact_),
                                 {question}));
    };
    const solution counterexample = refutation(guesses);
    if (counterexample.is == answer::impossible)
      return;
    const std::size_t count = guesses.size();
    if (counterexample.is == answer::possible)
      llvm::erase_if(guesses, [&](term guess) { return evaluate(then(guess), counterexample.values) == 0; });
    if (guesses.size() == count)
      llvm::erase_if(guesses, [&](term guess) { return refutation({guess}).is != answer::impossible; });
    if (guesses.size() == count)
      return;
  }
}

void recurrences::find_invariants(bool thoroughly, bool is_tested_last) {
  term_store &terms = at_.launch.terms;
  at_.guard = entry;
  substitution forms = closed_forms();
  substitution first, previous;
  first.set(counter, terms.constant(0));
  previous.set(counter, counter - 1);

  term_list candidates = thoroughly ? guesses() : term_list();
  if (!candidates.empty()) {
    substitution initially, next;
    initially.set(counter, terms.constant(0));
    next.set(counter, counter + 1);
    term_list context = proved_;
    context.append(invariants);
    for (const carried_value &each : values) {
      initially.set(each.symbol, each.as_number(each.initial));
      next.set(each.symbol, each.as_number(each.next));
      if (each.is_exact && each.is_tested)
        context.push_back(equal(each.symbol, forms(each.symbol)));
    }
    keep_provable(candidates, initially, entry, false);
    keep_provable(candidates, next, entry && again_ && conjoin(terms, context), true);
  }
  for (const term invariant : llvm::concat<term>(proved_, candidates))
    invariants.push_back(forms(invariant));

  // An iteration other than the first is reached only if the one before it went on.
  term_list tests = conjuncts_of(forms(again_));
  llvm::erase_if(tests, [&](term test) { return !is_tested_last && test->is_opaque; });
  term_list known = known_at_entry();
  estimator at_entry(known);
  known.append(invariants);
  known.append(conjuncts_of(forms(again_)));
  const wide last = std::max<wide>(estimator(known).range(counter).high + 1, 0);
  is_reached = counter <= 0 || previous(conjoin(terms, tests));
  for (const term test : tests)
    if (is_tested_last && excess_of(test).exists() && !test->is_opaque && at_entry.proves(first(previous(test))))
      invariants.push_back(previous(test));
  for (const carried_value &each : values)
    if (!each.is_exact)
      is_reached = is_reached && implies(counter <= 0, equal(forms(each.symbol), each.as_number(each.initial)));
  terms.narrow(counter, {0, last});
}

void recurrences::bound_sums() {
  at_.guard = entry && again_;
  substitution forms = closed_forms();
  term_list known = known_under(at_.launch, at_.facts, at_.guard);
  for (const carried_value &each : values)
    if (each.is_exact && each.is == carried_value::role::integer)
      known.push_back(within(each.symbol, forms(each.symbol)->range));
  estimator in_iteration(known), at_entry(known_at_entry());
  for (const carried_value &each : values) {
    if (each.is_exact || each.is != carried_value::role::integer || each.bits == 1)
      continue;
    const interval step = in_iteration.range(each.next - each.symbol);
    const term first = each.as_number(each.initial);
    if (!step.is_empty() && interval::of_signed(62).contains(step) &&
        each.range().contains(at_entry.range(first) + counter->range * step))
      invariants.append({first + counter * step.low <= each.value, each.value <= first + counter * step.high});
  }
  at_.guard = entry;
}

} // namespace sheath::verify
