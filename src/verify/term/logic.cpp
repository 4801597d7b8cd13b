// Comparisons, connectives and choices.
#include "verify/term/term.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

/// A term as `core * factor + constant`, where the core's coefficients share no divisor and its last is positive.
struct scaled {
  term core;
  wide factor, constant;
};

scaled normalise(term value) {
  polynomial whole(value);
  const wide factor = whole.parts.back().second < 0 ? -whole.content() : whole.content();
  const wide constant = std::exchange(whole.constant, 0);
  for (auto &part : whole.parts)
    part.second /= factor;
  return {whole.build(*value->store), factor, constant};
}

/// Whether comparing this with a constant is better done on its arms, as for a flag.
bool is_flag(term core) {
  return core->kind == op::choice && core->operands[1]->is_constant() && core->operands[2]->is_constant();
}

term test_flag(term flag, bool if_true, bool if_false) {
  if (if_true == if_false)
    return flag->store->truth(if_true);
  return if_true ? flag->operands[0] : !flag->operands[0];
}

term core_at_most(term core, wide limit) {
  term_store &store = *core->store;
  if (core->range.high <= limit || core->range.low > limit)
    return store.truth(core->range.high <= limit);
  if (is_flag(core))
    return test_flag(core, core->operands[1]->value <= limit, core->operands[2]->value <= limit);
  if (core->kind == op::quotient && core->operands[1]->is_constant() && magnitude(limit) < power_of_two(48))
    return core->operands[0] <= store.checked(limit + 1, core->operands[1]->value, -1);
  return store.intern(op::at_most, limit, {core});
}

/// Whether `other` is `-((d - 1 - n) / d)` and `plain` is `n / d`: the two arms of C's idiom for rounding down.
bool is_same_quotient(term plain, term other) {
  if (plain->kind != op::quotient || !plain->operands[1]->is_constant() || other->kind != op::sum)
    return false;
  const term divisor = plain->operands[1];
  return other == -quotient(divisor - plain->operands[0] - 1, divisor);
}

bool by_id(term a, term b) { return a->id < b->id; }

/// Keeps the strongest bounds on each core. Returns false if they contradict each other.
bool merge_bounds(term_list &conditions) {
  struct bounds {
    interval range;
    term low, high;
  };
  llvm::SmallMapVector<term, bounds, 8> by_core;
  llvm::erase_if(conditions, [&](term condition) {
    const bool is_lower = condition->kind == op::negation;
    const term test = is_lower ? condition->operands[0] : condition;
    if (test->kind != op::at_most)
      return false;
    bounds &known = by_core[test->operands[0]];
    if (is_lower && test->value >= known.range.low) {
      known.range.low = test->value + 1;
      known.low = condition;
    } else if (!is_lower && test->value < known.range.high) {
      known.range.high = test->value;
      known.high = condition;
    }
    return true;
  });
  for (const auto &[core, known] : by_core) {
    if (known.range.is_empty())
      return false;
    for (const term end : {known.low, known.high})
      if (end.exists())
        conditions.push_back(end);
  }
  return true;
}

} // namespace

term operator<=(term a, wide b) {
  if (b >= unbounded || b < -unbounded || a->range.high <= b || a->range.low > b)
    return a->store->truth(b >= unbounded || a->range.high <= b);
  const auto [core, factor, constant] = normalise(a);
  if (factor > 0)
    return core_at_most(core, floor_divide(b - constant, factor));
  return !core_at_most(core, floor_divide(constant - b - 1, -factor));
}

term equal(term a, wide b) {
  term_store &store = *a->store;
  if (!a->range.contains(b) || a->range.is_point())
    return store.truth(a->range.contains(b));
  const auto [core, factor, constant] = normalise(a);
  if ((b - constant) % factor != 0)
    return store.truth(false);
  const wide wanted = (b - constant) / factor;
  if (is_flag(core))
    return test_flag(core, core->operands[1]->value == wanted, core->operands[2]->value == wanted);
  if (wanted == core->range.low || wanted == core->range.high)
    return wanted == core->range.low ? core <= wanted : core >= wanted;
  return store.intern(op::equals, wanted, {core});
}

term operator!(term condition) {
  return condition->kind == op::negation ? condition->operands[0]
                                         : condition->store->intern(op::negation, 0, {condition});
}

term_list conjuncts_of(term condition) {
  return condition->kind == op::all ? term_list(condition->operands) : term_list{condition};
}

term conjoin(term_store &store, llvm::ArrayRef<term> conditions) {
  term_list flat;
  for (const term condition : conditions)
    flat.append(conjuncts_of(condition));
  if (!merge_bounds(flat))
    return store.truth(false);
  llvm::sort(flat, by_id);
  flat.erase(llvm::unique(flat), flat.end());
  const auto is_present = [&](term condition) { return llvm::binary_search(flat, condition, by_id); };
  for (const term condition : flat)
    if (condition->kind == op::negation && llvm::all_of(conjuncts_of(condition->operands[0]), is_present))
      return store.truth(false);
  return flat.size() == 1 ? flat[0] : store.intern(op::all, 0, flat);
}

term disjoin(term_store &store, llvm::ArrayRef<term> conditions) {
  term_list possible;
  llvm::copy_if(conditions, std::back_inserter(possible), [](term condition) { return !condition->is_false(); });
  if (possible.empty())
    return store.truth(false);
  term_list shared = conjuncts_of(possible[0]);
  for (const term condition : llvm::drop_begin(possible)) {
    const term_list own = conjuncts_of(condition);
    llvm::erase_if(shared, [&](term conjunct) { return !llvm::is_contained(own, conjunct); });
  }
  const term common = conjoin(store, shared);
  for (term &condition : possible)
    condition = !relative_to(condition, common);
  return common && !conjoin(store, possible);
}

term relative_to(term condition, term given) {
  const term_list known = conjuncts_of(given);
  term_list rest = conjuncts_of(condition);
  llvm::erase_if(rest, [&](term conjunct) { return llvm::binary_search(known, conjunct, by_id); });
  return rest.size() == 1 ? rest[0] : condition->store->intern(op::all, 0, rest);
}

bool plainly_implies(term premise, term conclusion) {
  const auto is_tighter = [](term strong, term weak) {
    if (strong->kind == op::negation && weak->kind == op::negation)
      std::tie(strong, weak) = std::pair(weak->operands[0], strong->operands[0]);
    return strong->kind == op::at_most && weak->kind == op::at_most && strong->operands[0] == weak->operands[0] &&
           strong->value <= weak->value;
  };
  const auto parts = [](const term &whole) {
    return whole->kind == op::all ? llvm::ArrayRef(whole->operands) : llvm::ArrayRef(whole);
  };
  return llvm::all_of(llvm::reverse(parts(conclusion)), [&](term wanted) {
    return llvm::binary_search(parts(premise), wanted, by_id) ||
           llvm::any_of(parts(premise), [&](term known) { return is_tighter(known, wanted); });
  });
}

term excess_of(term condition) {
  if (condition->kind == op::at_most)
    return condition->operands[0] - condition->value;
  if (condition->kind == op::negation && condition->operands[0]->kind == op::at_most)
    return -excess_of(condition->operands[0]) + 1;
  return {};
}

term select(term condition, term if_true, term if_false) {
  if (if_true->is_true() || if_false->is_true())
    return if_true->is_true() ? condition || if_false : !condition || if_true;
  return (condition && if_true) || (!condition && if_false);
}

term choice(term condition, term if_true, term if_false) {
  term_store &store = *condition->store;
  if (condition->is_true() || if_true == if_false)
    return if_true;
  if (condition->is_false())
    return if_false;
  if (condition->kind == op::negation)
    return choice(condition->operands[0], if_false, if_true);

  if (interval{0, 1}.contains(hull(if_true->range, if_false->range)) &&
      !(if_true->is_constant() && if_false->is_constant()))
    return as_number(select(condition, if_true >= 1, if_false >= 1));

  // What both arms have, such as a pointer's base, stays outside.
  const polynomial first(if_true), second(if_false);
  polynomial shared;
  for (const auto &part : first.parts)
    if (llvm::is_contained(second.parts, part))
      shared.parts.push_back(part);
  const term common = shared.build(store);
  if (is_same_quotient(if_true - common, if_false - common) || is_same_quotient(if_false - common, if_true - common))
    return if_true->kind == op::quotient ? if_true : if_false;
  const term result = store.intern(op::choice, 0, {condition, if_true - common, if_false - common});
  return common + result;
}

term minimum(term a, term b) { return choice(a <= b, a, b); }
term maximum(term a, term b) { return choice(b <= a, a, b); }

term as_number(term condition) {
  return choice(condition, condition->store->constant(1), condition->store->constant(0));
}

} // namespace sheath::verify
