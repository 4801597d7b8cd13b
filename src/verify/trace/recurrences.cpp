#include "verify/trace/recurrences.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

using role = carried_value::role;

/// More iterations or barriers than any launch will live to see.
constexpr interval counts{0, power_of_two(62)};

/// Whether a pointer is added in, here or in an arm of a choice.
bool adds_address(term value, llvm::function_ref<bool(term)> is_address, int &fuel) {
  if (--fuel < 0 || is_address(value))
    return true;
  return (value->kind == op::sum || value->kind == op::choice) &&
         llvm::any_of(value->operands, [&](term part) { return adds_address(part, is_address, fuel); });
}

/// A power of two that divides `value`, and is at most `limit`.
wide alignment_of(term value, wide limit, unsigned depth = 0) {
  if (value->kind == op::choice && depth < 8)
    return alignment_of(value->operands[1], alignment_of(value->operands[2], limit, depth + 1), depth + 1);
  if (value->kind != op::sum)
    return 1;
  wide alignment = common_divisor(limit, value->value);
  for (const auto [part, coefficient] : llvm::zip(value->operands, value->coefficients))
    alignment = common_divisor(alignment, coefficient * alignment_of(part, limit, depth + 1));
  return alignment;
}

} // namespace

interval carried_value::range() const {
  if (is == role::clock)
    return counts;
  const interval word = interval::of_word(bits, is_signed);
  return {guessed_not_negative ? 0 : word.low, word.high};
}

term carried_value::as_number(term word) const {
  return is == role::clock || is_tested ? word : wrapped(word, interval::of_word(bits, is_signed));
}

recurrences::recurrences(path &at, std::vector<carried_value> carried)
    : entry(at.guard), counter(at.launch.new_counter(counts)), values(std::move(carried)), at_(at),
      first_fact_(at.facts.size()) {
  for (carried_value &each : values) {
    if (each.is_tested)
      each.initial = normalised(each, each.initial);
    each.guessed_not_negative = each.guessed_not_negative && at_.known().is_at_least(each.initial, 0);
  }
}

term_list recurrences::known_at_entry() const {
  return known_under(at_.launch, llvm::ArrayRef(at_.facts).take_front(first_fact_), entry);
}

term recurrences::normalised(const carried_value &of, term word) {
  return of.is == role::clock ? word : at_.number(word, of.bits, of.is_signed);
}

term_list recurrences::begin_probe() {
  term_list symbols;
  for (carried_value &each : values) {
    each.symbol = at_.launch.terms.symbol({.name = each.name, .range = each.range(), .varies = variation::item});
    symbols.push_back(each.symbol);
  }
  return symbols;
}

bool recurrences::end_probe(term again, llvm::ArrayRef<term> next) {
  again_ = relative_to(again, entry);
  at_.guard = again;
  for (const auto [each, value] : llvm::zip(values, next))
    each.next = value;
  bound_by_inequality();
  bool were_right = true;
  for (carried_value &each : values) {
    if (each.is_tested)
      each.next = normalised(each, each.next);
    if (each.guessed_not_negative && !at_.known().is_at_least(each.next, 0)) {
      each.guessed_not_negative = false;
      were_right = false;
    }
  }
  return were_right;
}

/// What an iteration adds to a value, if that is the same each time; otherwise null.
term recurrences::step_of(const carried_value &of) const {
  const term difference = of.next - of.symbol;
  const term step = of.is == role::clock ? difference : congruent(difference, power_of_two(of.bits));
  return is_invariant(step) && (of.bits > 1 || step->range == interval{0, 0}) ? step : term();
}

/// A value that is stepped towards a limit until it equals it never passes it: `i != n` then means `i < n`.
void recurrences::bound_by_inequality() {
  proved_.clear();
  for (const term conjunct : conjuncts_of(again_)) {
    if (conjunct->kind != op::negation || conjunct->operands[0]->kind != op::equals)
      continue;
    const term gap = conjunct->operands[0]->operands[0] - conjunct->operands[0]->value;
    for (const carried_value &each : values) {
      const auto [factor, rest] = factor_out(gap, each.symbol);
      const term step = step_of(each);
      if (!each.is_tested || !step.exists() || !step->is_constant() || step->value == 0 || !is_invariant(rest) ||
          !factor->is_constant() || magnitude(factor->value) != 1)
        continue;
      const wide toward = (factor->value > 0) == (step->value > 0) ? -1 : 1;
      const term distance = (factor * each.initial + rest) * toward;
      estimator at_entry(known_at_entry());
      const term limit = -rest * factor;
      if (modulo(distance, magnitude(step->value))->range != interval{0, 0} || !at_entry.is_at_least(distance, 0) ||
          !at_entry.proves(within(limit, interval::of_word(each.bits, each.is_signed))))
        continue;
      proved_.push_back(gap * toward >= 0);
      again_ = again_ && gap * toward >= magnitude(step->value);
      at_.guard = entry && again_;
    }
  }
}

void recurrences::solve_affine(carried_value &of) {
  const term step = step_of(of);
  if (!step.exists())
    return;
  of.value = of.initial + counter * step;
  of.is_exact = true;
  if (of.is_tested && at_.fits(of.symbol + step, of.range()))
    invariants.push_back(within(of.value, of.range()));
}

/// Values that come back after two iterations, as a flag that is toggled and buffers that are swapped do.
void recurrences::solve_periodic() {
  std::vector<carried_value *> open;
  for (carried_value &each : values)
    if (!each.value.exists() && each.is != role::clock && !each.next->is_opaque)
      open.push_back(&each);
  for (std::size_t before = 0; before != open.size();) {
    before = open.size();
    substitution first, second;
    for (const carried_value *each : open)
      first.set(each->symbol, wrapped(each->initial, interval::of_word(each->bits, each->is_signed)));
    for (const carried_value *each : open)
      second.set(each->symbol, wrapped(first(each->next), interval::of_word(each->bits, each->is_signed)));
    llvm::erase_if(open, [&](const carried_value *each) {
      return !is_invariant(first(each->next)) || second(each->next) != each->initial;
    });
    if (open.size() == before)
      for (carried_value *each : open) {
        each->value = choice(modulo(counter, 2) <= 0, each->initial, first(each->next));
        each->is_exact = true;
      }
  }
}

/// A value that is stepped and then reduced by a modulus, or that only keeps what others were an iteration before.
void recurrences::solve_delayed(carried_value &of) {
  if (of.next->kind == op::modulo && is_invariant(of.next->operands[1]) &&
      is_invariant(of.next->operands[0] - of.symbol)) {
    const term total =
        wrapped(of.initial, interval::of_word(of.bits, of.is_signed)) + counter * (of.next->operands[0] - of.symbol);
    if (of.range().contains(of.next->range))
      of.value = choice(counter <= 0, of.initial, modulo(total, of.next->operands[1]));
  } else if (!of.next->is_opaque) {
    const subterms parts(of.next);
    if (llvm::all_of(values, [&](const carried_value &other) {
          return other.value.exists() || !parts.contains(other.symbol);
        })) {
      substitution before;
      before.set(counter, counter - 1);
      of.value = choice(counter <= 0, of.initial, before(closed_forms()(of.next)));
    }
  }
  of.is_exact = of.value.exists();
}

substitution recurrences::closed_forms() const {
  substitution forms;
  for (const carried_value &each : values) {
    if (!each.value.exists())
      continue;
    const bool is_in_range = each.is == role::clock || llvm::is_contained(invariants, within(each.value, each.range()));
    forms.set(each.symbol,
              is_in_range ? each.value : wrapped(each.value, interval::of_word(each.bits, each.is_signed)));
  }
  return forms;
}

/// The symbols from outside the loop on which terms of the probe depend, through any number of iterations.
term_list recurrences::inputs_of(llvm::ArrayRef<term> roots) const {
  subterms parts;
  for (const term root : roots)
    parts.add(root);
  term_list inputs;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const term part = parts[index];
    if (part->kind != op::symbol || part->varies == variation::none || part == counter)
      continue;
    const auto carried = llvm::find_if(values, [&](const carried_value &each) { return each.symbol == part; });
    if (carried == values.end()) {
      inputs.push_back(part);
    } else {
      parts.add(carried->initial);
      parts.add(carried->next);
    }
  }
  return inputs;
}

void recurrences::solve(llvm::function_ref<bool(term)> is_address) {
  for (carried_value &each : values)
    solve_affine(each);
  at_.guard = entry;
  solve_periodic();
  for (carried_value &each : values)
    if (!each.value.exists() && each.is == role::integer)
      solve_delayed(each);

  // Each of the rest is some function of the iteration and of what it is computed from. So it is the same in any two
  // work-items for which those are, and nothing more is needed to show that it is uniform.
  for (carried_value &each : values) {
    if (each.value.exists())
      continue;
    term_list arguments{counter};
    arguments.append(inputs_of({each.symbol}));
    const auto function = [&](interval range) {
      return each.unknown = at_.launch.terms.apply(
                 at_.launch.terms.declare({.name = each.name, .range = range, .is_opaque = true}), arguments);
    };
    const term difference = each.next - each.symbol;
    if (int fuel = 200; each.is == role::pointer && !adds_address(difference, is_address, fuel)) {
      const wide alignment = alignment_of(difference, 64);
      each.value = each.initial + function(interval::of_signed(80)) * alignment;
      invariants.push_back(within(each.value, each.range()));
    } else {
      each.value = function(each.range());
    }
    if (each.is == role::clock)
      invariants.push_back(each.initial + counter * std::max<wide>(difference->range.low, 0) <= each.value);
  }
}

std::optional<unsigned> recurrences::unrolled_count(unsigned limit, bool has_nonlinear_use) {
  const auto is_irregular = [](const carried_value &each) {
    return !each.is_exact && (each.feeds_address || each.is == role::clock || each.is_tested);
  };
  if (!has_nonlinear_use && llvm::none_of(values, is_irregular))
    return std::nullopt;
  term_list tests = conjuncts_of(again_);
  llvm::erase_if(tests, [](term test) { return test->is_opaque; });
  const term again = conjoin(at_.launch.terms, tests);
  term_list current;
  for (const carried_value &each : values)
    current.push_back(each.next->is_opaque || !each.is_tested ? term() : each.initial);
  estimator known(known_at_entry());
  for (unsigned count = 1; count <= limit && !again->is_true(); ++count) {
    substitution state;
    state.set(counter, at_.launch.terms.constant(count - 1));
    for (const auto [each, value] : llvm::zip(values, current))
      if (value.exists())
        state.set(each.symbol, value);
    const term goes_on = state(again);
    if (!is_invariant(goes_on) && !goes_on->is_false())
      return std::nullopt;
    if (known.proves(!goes_on))
      return count;
    // A symbol that is left stands for this iteration's value, so it must not be carried into the next.
    for (const auto [each, value] : llvm::zip(values, current))
      if (value.exists())
        value = is_invariant(state(each.next)) ? state(each.next) : term();
  }
  return std::nullopt;
}

term recurrences::last_iteration(llvm::ArrayRef<term> exits) const {
  term_store &terms = at_.launch.terms;
  if (const term excess = exits.size() == 1 ? excess_of(relative_to(exits[0], entry)) : term(); excess.exists()) {
    const auto [factor, rest] = factor_out(excess, counter);
    if (factor->is_constant() && factor->value < 0 && is_invariant(rest)) {
      const term count = quotient(rest - factor->value - 1, -factor->value);
      return at_.known().is_at_least(count, 0) ? count : maximum(count, terms.constant(0));
    }
  }
  const declaration count{.name = "the number of iterations", .range = counter->range, .is_opaque = true};
  return terms.apply(terms.declare(count), inputs_of({again_}));
}

} // namespace sheath::verify
