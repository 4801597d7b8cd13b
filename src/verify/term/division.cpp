// Division, wrap-around and masks.
#include "verify/term/term.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

/// A dividend as `divisor * multiples + rest`.
struct division {
  term multiples, rest;
};

division split(term dividend, wide divisor) {
  const polynomial whole(dividend);
  polynomial multiples, rest;
  for (const auto &[part, coefficient] : whole.parts) {
    if (coefficient % divisor == 0)
      multiples.parts.emplace_back(part, coefficient / divisor);
    else
      rest.parts.emplace_back(part, coefficient);
  }
  const bool is_whole = whole.constant % divisor == 0 || rest.parts.empty();
  multiples.constant = is_whole ? floor_divide(whole.constant, divisor) : 0;
  rest.constant = whole.constant - multiples.constant * divisor;
  return {multiples.build(*dividend->store), rest.build(*dividend->store)};
}

/// A factor of the divisor and of the larger coefficients, such that the other parts stay below it. Dividing by it
/// first drops those parts: `(256 * group + item) / 1024` is `group / 4`.
wide separating_factor(term dividend, wide divisor) {
  const polynomial whole(dividend);
  for (const auto &part : whole.parts) {
    const wide factor = common_divisor(part.second, divisor);
    if (factor > 1 && factor < divisor &&
        floor_divide(split(dividend, factor).rest->range, {factor, factor}).is_point())
      return factor;
  }
  return 1;
}

bool is_by_constant(term atom, op kind) { return atom->kind == kind && atom->operands[1]->is_constant(); }

/// Replaces each remainder by the divisor with its definition, where that leaves a multiple: `(t - t % d) / d`.
term without_remainders(term dividend, wide divisor) {
  for (const auto &[part, coefficient] : polynomial(dividend).parts) {
    if (!is_by_constant(part, op::modulo) || part->operands[1]->value != divisor)
      continue;
    const term inner = part->operands[0];
    const term expanded = dividend + (inner - quotient(inner, divisor) * divisor - part) * coefficient;
    if (split(expanded, divisor).rest->is_constant())
      return expanded;
  }
  return dividend;
}

term quotient_by_constant(term dividend, wide divisor) {
  term_store &store = *dividend->store;
  const auto [multiples, rest] = split(without_remainders(dividend, divisor), divisor);
  if (const interval range = floor_divide(rest->range, {divisor, divisor}); range.is_point())
    return multiples + range.low;
  if (const wide factor = separating_factor(rest, divisor); factor > 1)
    return multiples + quotient(quotient(rest, factor), divisor / factor);
  if (is_by_constant(rest, op::quotient) && divisor < power_of_two(40) && rest->operands[1]->value < power_of_two(64))
    return multiples + quotient(rest->operands[0], rest->operands[1]->value * divisor);
  return multiples + store.intern(op::quotient, 0, {rest, store.constant(divisor)});
}

term modulo_by_constant(term dividend, wide divisor) {
  term_store &store = *dividend->store;
  term rest = split(dividend, divisor).rest;
  if (!floor_divide(rest->range, {divisor, divisor}).is_point())
    rest = split(congruent(rest, divisor), divisor).rest;
  if (const interval range = floor_divide(rest->range, {divisor, divisor}); range.is_point())
    return rest - range.low * divisor;
  if (const wide factor = separating_factor(rest, divisor); factor > 1)
    return modulo(quotient(rest, factor), divisor / factor) * factor + modulo(rest, factor);
  return store.intern(op::modulo, 0, {rest, store.constant(divisor)});
}

/// Splits off the parts that have a symbolic divisor as a factor.
division split(term dividend, term divisor) {
  if (divisor->kind == op::sum || divisor->kind == op::product || divisor->range.low < 1)
    return {dividend->store->constant(0), dividend};
  const auto [factor, rest] = factor_out(dividend, divisor);
  return {factor, rest};
}

bool is_below(term value, term divisor) { return value->range.low >= 0 && (value < divisor)->is_true(); }

/// A sum of fields of `value`, one for each run of ones in `mask`.
term masked(term value, wide mask) {
  if (value->range.low >= 0 && value->range.high < power_of_two(100))
    mask &= power_of_two(bit_length(value->range.high)) - 1;
  if (mask < 0)
    return is_power_of_two(-mask) ? quotient(value, -mask) * -mask : value - masked(value, ~mask);
  term result = value->store->constant(0);
  for (unsigned first = 0; mask >> first != 0; ++first) {
    unsigned last = first;
    while ((mask >> last & 1) != 0)
      ++last;
    if (last > first)
      result = result + modulo(quotient(value, power_of_two(first)), power_of_two(last - first)) * power_of_two(first);
    first = last;
  }
  return result;
}

/// Whether every bit that `high` can have lies above every bit that `low` can have.
bool lies_above(term high, term low) {
  const polynomial whole(high);
  return low->range.is_finite() &&
         common_divisor(whole.content(), whole.constant) % power_of_two(bit_length(low->range.high)) == 0;
}

term absolute(term value) { return choice(value >= 0, value, -value); }

} // namespace

term quotient(term dividend, term divisor) {
  if (divisor->range.is_point())
    return divisor->range.low <= 1 ? dividend : quotient_by_constant(dividend, divisor->range.low);
  const auto [multiples, rest] = split(dividend, divisor);
  if (is_below(rest, divisor) || rest->range == interval{0, 0})
    return multiples;
  return multiples + dividend->store->intern(op::quotient, 0, {rest, divisor});
}

term modulo(term dividend, term divisor) {
  if (divisor->range.is_point())
    return modulo_by_constant(dividend, std::max<wide>(divisor->range.low, 1));
  const term rest = split(dividend, divisor).rest;
  if (is_below(rest, divisor) || rest->range == interval{0, 0})
    return rest;
  return dividend->store->intern(op::modulo, 0, {rest, divisor});
}

term truncated_quotient(term dividend, term divisor) {
  const term size = absolute(divisor);
  const term result = choice(dividend >= 0, quotient(dividend, size), -quotient(-dividend, size));
  return choice(divisor >= 0, result, -result);
}

term truncated_remainder(term dividend, term divisor) {
  const term size = absolute(divisor);
  return choice(dividend >= 0, modulo(dividend, size), -modulo(-dividend, size));
}

term congruent(term value, wide modulus) {
  const auto least = [&](wide number) { return floor_modulo(number + modulus / 2, modulus) - modulus / 2; };
  const polynomial whole(value);
  polynomial result;
  result.constant = whole.constant;
  for (const auto &[part, coefficient] : whole.parts) {
    const bool is_redundant = is_by_constant(part, op::modulo) && magnitude(coefficient) < power_of_two(40) &&
                              part->operands[1]->value % (modulus / common_divisor(coefficient, modulus)) == 0;
    result.add(is_redundant ? congruent(part->operands[0], modulus) : part, coefficient);
  }
  // Small moduli keep their coefficients, whose signs carry the ranges that the source meant.
  const auto reduced = [&](wide number) {
    return magnitude(number) >= modulus || modulus > 65536 ? least(number) : number;
  };
  result.constant = reduced(result.constant);
  for (auto &part : result.parts)
    part.second = reduced(part.second);
  llvm::erase_if(result.parts, [](const auto &part) { return part.second == 0; });
  return result.build(*value->store);
}

term wrapped(term value, interval range) {
  if (range.contains(value->range))
    return value;
  return modulo(value - range.low, range.high - range.low + 1) + range.low;
}

term bit_and(term a, term b) {
  if (a->id > b->id)
    std::swap(a, b);
  if (a == b)
    return a;
  if (a->is_constant() || b->is_constant())
    return a->is_constant() ? masked(b, a->value) : masked(a, b->value);
  if (lies_above(a, b) || lies_above(b, a))
    return a->store->constant(0);
  if (a->range.high <= 1 || b->range.high <= 1)
    return as_number(modulo(a, 2) >= 1 && modulo(b, 2) >= 1);
  return a->store->intern(op::bit_and, 0, {a, b});
}

} // namespace sheath::verify
