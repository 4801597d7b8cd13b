// Pure functions are unfolded, and quantifiers expanded, only where that is sure to end.
#include "verify/contract/simplifier.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify::contract {
namespace {

constexpr unsigned most_steps = 1100;
constexpr unsigned most_doubtful_steps = 12;
constexpr wide most_instances = 4100;

} // namespace

/// A step is doubtful unless constants alone decide a part of the condition for it.
bool simplifier::surely_ends(const definition &callee, llvm::ArrayRef<term> arguments, unsigned &steps,
                             unsigned &doubtful_steps) {
  const term call = with_.terms.apply(callee.function, arguments);
  if (const auto known = ends_.find(call); known != ends_.end())
    return known->second;
  substitution actual = callee.applied_to(arguments);
  bool ends = ++steps <= most_steps;
  for (const definition::call &each : callee.calls) {
    term_list tests = conjuncts_of(each.guard);
    llvm::erase_if(tests, [](term test) { return test->is_opaque; });
    if (!ends || rewrite(actual(conjoin(with_.terms, tests)), 0)->is_false())
      continue;
    const bool is_plain = llvm::any_of(tests, [&](term test) { return actual(test)->is_true(); });
    const bool is_known = !tests.empty() && rewrite(actual(conjoin(with_.terms, tests)), 0)->is_true();
    term_list next = rewrite_all(llvm::map_to_vector(each.arguments, std::ref(actual)));
    next[0] = arguments[0];
    doubtful_steps += !is_plain && is_known ? 1 : 0;
    ends = (is_plain || (is_known && doubtful_steps <= most_doubtful_steps)) &&
           surely_ends(callee, next, steps, doubtful_steps);
  }
  if (ends)
    ends_[call] = true;
  return ends;
}

term simplifier::rewrite_call(term call, unsigned bits) {
  const definition &callee = *with_.meaning_of(call).callee;
  term_list arguments;
  bool is_concrete = static_cast<bool>(fixed_.contents);
  for (const term each : call->operands) {
    const region *target = with_.launch.region_in(each);
    arguments.push_back(target != nullptr ? target->base + rewrite(each - target->base, 0) : rewrite(each, 0));
    is_concrete &= arguments.size() == 1 ||
                   (arguments.back() - (target != nullptr ? target->base : with_.terms.constant(0)))->is_constant();
  }
  if (!callee.body.exists())
    return with_.terms.apply(callee.function, arguments);
  arguments[0] = canonical_state(arguments[0], callee, llvm::ArrayRef(arguments).drop_front());
  const term simplest = with_.terms.apply(callee.function, arguments);
  if (simplest != call)
    return rewrite(simplest, bits);
  unsigned steps = 0, doubtful_steps = 0;
  if (fixed_.atoms.contains(call) || (!is_concrete && !surely_ends(callee, arguments, steps, doubtful_steps)))
    return call;
  return rewrite(callee.applied_to(arguments)(callee.body), bits);
}

/// f(x) = f(x0) + the sum, over each j below the greatest distance, of (j < x - x0 ? f(x0 + j + 1) - f(x0 + j) : 0).
/// That is true of any function. Where the differences are not free of f, each distance is a case of its own.
term simplifier::telescoped(term call, term anchor) {
  const definition &callee = *with_.meaning_of(call).callee;
  if (!callee.counts)
    return {};
  const auto [counted, step] = *callee.counts;
  term_list arguments = call->operands;
  term start = anchor.exists() ? anchor->operands[counted] : term();
  for (const term test : anchor.exists() ? term_list() : conjuncts_of(callee.calls[0].guard))
    if (const term excess = excess_of(test);
        excess.exists() && factor_out(excess, callee.parameters[counted]).factor == with_.terms.constant(step))
      start =
          rewrite(callee.applied_to(arguments)((factor_out(excess, callee.parameters[counted]).rest - 1) * -step), 0);
  if (!start.exists())
    return {};
  const term distance = rewrite((start - call->operands[counted]) * step, 0);
  const wide longest = estimate().range(distance).high;
  if (longest < 1 || longest > most_steps || (anchor.exists() && !is_sure(distance >= 0)))
    return {};
  const auto at = [&](wide steps) {
    arguments[counted] = start - step * steps;
    return with_.terms.apply(callee.function, arguments);
  };
  const interval range = with_.terms.declaration_of(call).range;
  term sum = anchor.exists() ? anchor : unfolded(at(0));
  if (const term is_beyond = rewrite(distance <= -1, 0); !anchor.exists() && !is_beyond->is_false())
    sum = choice(is_beyond, given(is_beyond).unfolded(call), sum);
  for (wide steps = 1; steps <= longest && !is_exhausted(); ++steps) {
    const term is_taken = rewrite(distance >= steps, 0), next = at(steps), last = at(steps - 1);
    if (is_taken->is_false())
      break;
    simplifier inner = given(is_taken);
    const term before = with_.variable("the sum so far", range);
    substitution actual = callee.applied_to(next->operands), cut;
    const term recursion = actual(with_.terms.apply(callee.function, callee.calls[0].arguments));
    if (inner.rewrite_all(recursion->operands) != inner.rewrite_all(last->operands))
      return {};
    substitution open = callee.applied_to(next->operands);
    open.set(with_.terms.apply(callee.function, callee.calls[0].arguments), before);
    const term value = inner.rewrite(open(callee.body), callee.bits);
    if (llvm::any_of(subterms(value), [&](term part) { return with_.meaning_of(part).is == sense::named; }))
      return {};
    cut.set(before, wrapped(sum, range));
    sum =
        mentions(value - before, before) ? choice(is_taken, cut(value), sum) : sum + guarded(is_taken, value - before);
  }
  return mentions(sum, call) ? term() : wrapped(sum, range);
}

term simplifier::rewrite_quantifier(term quantifier) {
  if (!fixed_.contents)
    return with_.name_of(quantifier);
  const term variable = quantifier->operands[1];
  term_list limits;
  for (const term each : conjuncts_of(quantifier->operands[0] <= 0))
    if (!each->is_opaque)
      limits.append(conjuncts_of(rewrite(each, 0)));
  if (conjoin(with_.terms, limits)->is_false())
    return with_.terms.constant(1);
  const interval range = estimator(limits).range(variable);
  if (range.high - range.low > most_instances)
    return with_.name_of(quantifier);
  term_list instances;
  for (wide value = range.low; value <= range.high && (instances.empty() || !instances.back()->is_false()); ++value) {
    substitution fixed;
    fixed.set(variable, with_.terms.constant(value));
    instances.push_back(rewrite(
        with_.for_all(llvm::ArrayRef(quantifier->operands).drop_front(2), fixed(quantifier->operands[0]) >= 1), 0));
  }
  return as_number(conjoin(with_.terms, instances));
}

} // namespace sheath::verify::contract
