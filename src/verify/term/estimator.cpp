#include "verify/term/estimator.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::verify {
namespace {

constexpr int numeric_steps = 40;
constexpr int symbolic_steps = 300;
constexpr wide largest_coefficient = power_of_two(40);

term_list atoms_of(term value) {
  if (value->kind != op::sum)
    return factors_of(value);
  term_list atoms;
  for (const term part : value->operands)
    atoms.append(factors_of(part));
  return atoms;
}

bool has_atom(term value, term atom) {
  if (value->kind != op::sum && value->kind != op::product)
    return value == atom;
  return value->id > atom->id && llvm::any_of(value->operands, [&](term part) { return has_atom(part, atom); });
}

/// The atom to eliminate first: later ones are bounded in terms of earlier ones, and all in terms of the launch.
term newest_atom(term value, llvm::function_ref<bool(term)> is_wanted) {
  const auto rank = [](term atom) { return std::pair(!atom->is_of_launch(), atom->id); };
  term newest;
  for (const term atom : atoms_of(value))
    if ((!newest.exists() || rank(atom) > rank(newest)) && is_wanted(atom))
      newest = atom;
  return newest;
}

/// Whether multiplying by this keeps coefficients far from overflow.
bool is_modest(term value) {
  return value->kind != op::sum ||
         (value->operands.size() < 24 && magnitude(value->value) < power_of_two(72) &&
          llvm::all_of(value->coefficients, [](wide c) { return magnitude(c) < largest_coefficient; }));
}

/// For a minimum or a maximum with an expression of the launch, the inequality between the two; otherwise null.
term clamp_of(term atom) {
  const term excess = atom->kind == op::choice && !atom->is_of_launch() ? excess_of(atom->operands[0]) : term();
  if (!excess.exists())
    return {};
  const term first = atom->operands[1], second = atom->operands[2];
  const term limit = first->is_of_launch() ? first : second;
  if (!limit->is_of_launch() || limit->is_constant())
    return {};
  const interval tie{0, 1}; // it does not matter which arm is taken where they are equal
  if (tie.contains((excess - (first - second))->range))
    return atom - limit;
  return tie.contains((excess - (second - first))->range) ? limit - atom : term();
}

/// `a / b`, if the parts of `b` include one that shows it.
term exact_ratio(term a, term b) {
  const polynomial divisor(b);
  if (divisor.parts.empty())
    return a;
  term ratio = a;
  for (const term atom : factors_of(divisor.parts.back().first))
    ratio = factor_out(ratio, atom).factor;
  return ratio;
}

} // namespace

const estimator::preference estimator::usual{valuation(), 65536, false};

wide estimator::score(llvm::ArrayRef<term> bounds) const {
  wide largest = -unbounded;
  for (const term bound : bounds)
    largest = std::max(largest, evaluate(bound, preferred_->typical));
  return largest;
}

estimator::estimator(llvm::ArrayRef<term> known) {
  for (const term condition : known)
    learn(condition);
  for (const term inequality : term_list(inequalities_))
    settle_choices(inequality);
}

void estimator::learn(term condition) {
  for (const term conjunct : conjuncts_of(condition)) {
    conditions_.push_back(conjunct);
    if (const term excess = excess_of(conjunct); excess.exists())
      inequalities_.push_back(excess);
    else if (conjunct->kind == op::equals)
      inequalities_.append({conjunct->operands[0] - conjunct->value, -conjunct->operands[0] + conjunct->value});
  }
  // A test that excludes the end of a known range, as at the edge of an image, shortens that range.
  for (const term conjunct : conjuncts_of(condition)) {
    if (conjunct->kind != op::negation || conjunct->operands[0]->kind != op::equals)
      continue;
    const term gap = conjunct->operands[0]->operands[0] - conjunct->operands[0]->value;
    for (const term excess : {gap, -gap})
      if (llvm::is_contained(inequalities_, excess) || (preferred_->seeks_excluded_ends && sign_of(-excess) > 0))
        inequalities_.push_back(excess + 1);
  }
}

template <typename Work>
auto estimator::given(term condition, Work work) {
  const llvm::scope_exit forget([&, conditions = conditions_.size(), inequalities = inequalities_.size()] {
    conditions_.truncate(conditions);
    inequalities_.truncate(inequalities);
  });
  learn(condition);
  return work();
}

/// An inequality may rule out one arm of a choice that the launch makes, as `0 <= x < w / 2` does for a negative `w`.
void estimator::settle_choices(term inequality) {
  for (const auto &[part, coefficient] : polynomial(inequality).parts) {
    if (part->kind != op::choice || !part->is_of_launch() || !is_modest(inequality))
      continue;
    for (const unsigned arm : {1, 2}) {
      const term is_taken = arm == 1 ? part->operands[0] : !part->operands[0];
      const term there = inequality + (part->operands[arm] - part) * coefficient;
      if (is_modest(part->operands[1]) && is_modest(part->operands[2]) && !llvm::is_contained(conditions_, !is_taken) &&
          given(is_taken, [&] { return is_at_least(there, 1); })) {
        learn(!is_taken);
        const term change = part->operands[3 - arm] - part;
        inequalities_.append({change, -change, inequality + change * coefficient});
      }
    }
  }
}

bool estimator::is_constrained(term atom) const {
  return (atom->kind != op::symbol && atom->kind != op::apply) ||
         llvm::any_of(inequalities_, [&](term inequality) { return has_atom(inequality, atom); });
}

/// The known inequalities that mention an atom, and those that follow from what it is.
term_list estimator::inequalities_on(term atom) {
  term_list found;
  for (const term inequality : llvm::reverse(inequalities_))
    if (has_atom(inequality, atom) && !llvm::is_contained(in_use_, inequality))
      found.push_back(inequality);
  if (atom->kind == op::bit_and)
    found.append({atom - atom->operands[0], atom - atom->operands[1]});
  if (const term limit = clamp_of(atom); limit.exists() && !llvm::is_contained(in_use_, limit))
    found.push_back(limit);
  if (atom->kind != op::quotient && atom->kind != op::modulo)
    return found;
  const term dividend = atom->operands[0], divisor = atom->operands[1];
  const bool is_proper = sign_of(divisor - 1) > 0;
  if (atom->kind == op::modulo && is_proper && !divisor->is_constant())
    found.push_back(atom - divisor + 1);
  if (atom->kind == op::quotient && is_proper && is_modest(divisor))
    found.append({atom * divisor - dividend, dividend - atom * divisor - divisor + 1});
  if ((atom->kind == op::modulo || !divisor->is_constant()) && sign_of(dividend) > 0)
    found.append({atom - dividend, -atom});
  llvm::erase_if(found, [&](term inequality) { return llvm::is_contained(in_use_, inequality); });
  return found;
}

/// 1 if `value` is never negative, -1 if it is never positive, and otherwise 0.
int estimator::sign_of(term value) {
  if (value->range.low >= 0 || value->range.high <= 0)
    return value->range.low >= 0 ? 1 : -1;
  if (const polynomial whole(value);
      whole.constant == 0 && whole.parts.size() == 1 && whole.parts[0].first->kind == op::product) {
    int sign = whole.parts[0].second > 0 ? 1 : -1;
    for (const term factor : whole.parts[0].first->operands)
      sign *= sign_of(factor);
    if (sign != 0)
      return sign;
  }
  // A size that is at least a product, as a stride is at least `rows * columns`.
  if (const polynomial whole(value); value->is_of_launch() && whole.constant == 0 && whole.parts.size() == 1 &&
                                     whole.parts[0].first->kind == op::symbol)
    for (const term inequality : inequalities_on(whole.parts[0].first))
      if (const term least = inequality + whole.parts[0].first;
          least->kind == op::product && --fuel_ > 0 && sign_of(least) > 0)
        return whole.parts[0].second > 0 ? 1 : -1;
  const int saved = std::exchange(fuel_, std::min(fuel_ / 2, 8));
  const term_list used = std::exchange(in_use_, {});
  const int allowed = fuel_;
  int sign = upper(-value, 0) <= 0 ? 1 : 0;
  if (value->is_of_launch() && llvm::any_of(atoms_of(value), [](term atom) { return atom->kind >= op::quotient; }))
    fuel_ = allowed; // looking into a quotient or a choice has used that up
  if (sign == 0 && upper(value, 0) <= 0)
    sign = -1;
  in_use_ = used;
  fuel_ = saved - 1;
  return sign;
}

/// Subtracts the multiple of an inequality that takes `atom`, whose factor in `value` is `factor`, out of `value`.
std::optional<estimator::step> estimator::apply(term value, term atom, term factor, term inequality) {
  const term own = factor_out(inequality, atom).factor;
  if (!is_modest(inequality) || own->range == interval{0, 0})
    return std::nullopt;
  const polynomial own_parts(own);
  const wide lead = own_parts.parts.empty() ? own_parts.constant : own_parts.parts.back().second;
  polynomial ratio(exact_ratio(factor, own));
  const wide shared = common_divisor(common_divisor(ratio.content(), ratio.constant), lead);
  const wide divisor = magnitude(lead) / shared;
  ratio.constant /= lead < 0 ? -shared : shared;
  for (auto &part : ratio.parts)
    part.second /= lead < 0 ? -shared : shared;
  const term multiple = ratio.build(*value->store);
  if (!is_modest(multiple) || magnitude(multiple->kind == op::sum ? multiple->value : 0) > largest_coefficient ||
      multiple * own != factor * divisor || sign_of(multiple) <= 0)
    return std::nullopt;
  return step{value * divisor - multiple * inequality, divisor, inequality};
}

llvm::SmallVector<estimator::step, 4> estimator::steps_from(term value, term atom, bool may_use_range) {
  llvm::SmallVector<step, 4> steps;
  if (!is_modest(value))
    return steps;
  const auto [factor, rest] = factor_out(value, atom);
  for (const term inequality : inequalities_on(atom))
    if (const std::optional<step> next = apply(value, atom, factor, inequality))
      steps.push_back(*next);
  if (const int sign = sign_of(factor); sign != 0) {
    const wide end = sign > 0 ? atom->range.high : atom->range.low;
    const bool is_small = magnitude(end) <= preferred_->widest_loaded_index;
    if ((may_use_range || is_small) && magnitude(end) < power_of_two(factor->is_constant() ? 72 : 40))
      steps.push_back({factor * end + rest});
    // An inequality on a quotient loses its rounding. That matters where no solver comes after.
    if (preferred_ != &usual && sign > 0 && atom->kind == op::quotient && atom->operands[1]->is_constant()) {
      const llvm::SaveAndRestore briefly(fuel_, std::min(fuel_ / 2, 8));
      const term dividend = atom->operands[0];
      if (const wide most = upper(dividend, -unbounded);
          most < dividend->range.high && magnitude(most) < largest_coefficient)
        steps.push_back({factor * floor_divide(most, std::max<wide>(atom->operands[1]->value, 1)) + rest});
    }
  }
  return steps;
}

/// An upper bound. The search stops at one that is at most `goal`.
wide estimator::upper(term value, wide goal) {
  wide best = value->range.high;
  if (best <= goal || value->is_constant() || --fuel_ < 0)
    return best;
  const term atom = newest_atom(value, [&](term candidate) { return is_constrained(candidate); });
  if (!atom.exists())
    return best;
  const auto improve = [&](wide bound, wide divisor) {
    if (bound < unbounded)
      best = std::min(best, floor_divide(bound, divisor));
  };

  llvm::SmallVector<step, 4> steps = steps_from(value, atom, true);
  for (const step &next : steps)
    improve(next.value->range.high, next.divisor);
  if (atom->kind == op::choice && best > goal && is_modest(value) && is_modest(atom->operands[1]) &&
      is_modest(atom->operands[2])) {
    const auto [factor, rest] = factor_out(value, atom);
    const auto arm = [&](term condition, term taken) {
      return given(condition, [&] { return upper(factor * taken + rest, goal); });
    };
    if (const wide first = arm(atom->operands[0], atom->operands[1]); first < best)
      improve(std::max(first, arm(!atom->operands[0], atom->operands[2])), 1);
  }
  llvm::stable_sort(steps, [](const step &a, const step &b) {
    return a.value->range.high / a.divisor < b.value->range.high / b.divisor;
  });
  for (const step &next : steps) {
    if (best <= goal)
      break;
    in_use_.push_back(next.used);
    const bool is_reachable = magnitude(goal) < power_of_two(72);
    improve(upper(next.value, is_reachable ? (goal + 1) * next.divisor - 1 : -unbounded), next.divisor);
    in_use_.pop_back();
  }
  return best;
}

interval estimator::range(term value) {
  fuel_ = numeric_steps;
  const wide high = upper(value, -unbounded);
  fuel_ = numeric_steps;
  return {-upper(-value, -unbounded), high};
}

bool estimator::is_at_most(term value, wide limit) {
  fuel_ = numeric_steps;
  return upper(value, limit) <= limit;
}

bool estimator::proves(term condition) {
  if (condition->is_true() || llvm::is_contained(conditions_, condition))
    return true;
  if (const term excess = excess_of(condition); excess.exists())
    return is_at_most(excess, 0);
  if (condition->kind == op::all)
    return llvm::all_of(condition->operands, [&](term part) { return proves(part); });
  if (condition->kind == op::equals)
    return is_at_most(condition->operands[0], condition->value) &&
           is_at_least(condition->operands[0], condition->value);
  const term denied = condition->operands[0];
  if (denied->kind == op::equals)
    return is_at_least(denied->operands[0], denied->value + 1) || is_at_most(denied->operands[0], denied->value - 1);
  // Conditions are shared, so following nested ones could take exponential time.
  return llvm::any_of(denied->operands, [&](term part) { return (!part)->kind != op::all && proves(!part); });
}

std::optional<term_list> estimator::symbolic_cases(term condition, term if_true, term if_false) {
  std::optional<term_list> bounds = given(condition, [&] { return symbolic_upper(if_true); });
  if (!bounds)
    return std::nullopt;
  const std::optional<term_list> others = given(!condition, [&] { return symbolic_upper(if_false); });
  if (!others)
    return std::nullopt;
  for (const term other : *others)
    if (!llvm::is_contained(*bounds, other))
      bounds->push_back(other);
  return bounds;
}

std::optional<term_list> estimator::symbolic_upper(term value) {
  if (value->is_of_launch())
    return term_list{value};
  if (--fuel_ < 0 || !is_modest(value))
    return std::nullopt;
  const term atom = newest_atom(value, [](term) { return true; });
  const auto [factor, rest] = factor_out(value, atom);
  std::optional<term_list> best;
  const auto consider = [&](std::optional<term_list> bounds) {
    if (bounds && (!best || score(*bounds) < score(*best)))
      best = std::move(bounds);
  };

  // A step that brings in another variable usually bounds something else, so it is the last resort.
  const auto is_direct = [&](const step &next) {
    return llvm::all_of(atoms_of(next.value), [&](term other) {
      return other->is_of_launch() || has_atom(value, other) || (atom->kind != op::symbol && other->id < atom->id);
    });
  };
  const llvm::SmallVector<step, 4> steps = steps_from(value, atom, !atom->is_opaque);
  const auto take = [&](bool direct) {
    for (const step &next : steps) {
      if (is_direct(next) != direct)
        continue;
      in_use_.push_back(next.used);
      std::optional<term_list> bounds = symbolic_upper(next.value);
      in_use_.pop_back();
      if (bounds)
        for (term &bound : *bounds)
          bound = quotient(bound, next.divisor);
      consider(std::move(bounds));
    }
  };
  take(true);
  if (atom->kind == op::choice && is_modest(atom->operands[1]) && is_modest(atom->operands[2]))
    consider(symbolic_cases(atom->operands[0], factor * atom->operands[1] + rest, factor * atom->operands[2] + rest));
  if (!best && sign_of(factor) == 0 && !llvm::is_contained(conditions_, factor >= 0) &&
      !llvm::is_contained(conditions_, !(factor >= 0)))
    consider(symbolic_cases(factor >= 0, value, value));
  if (!best || score(*best) > power_of_two(30))
    take(false);
  return best;
}

std::optional<term_list> estimator::launch_bounds(term value, const preference &preferred) {
  const llvm::SaveAndRestore while_searching(preferred_, &preferred);
  fuel_ = symbolic_steps;
  return symbolic_upper(value);
}

} // namespace sheath::verify
