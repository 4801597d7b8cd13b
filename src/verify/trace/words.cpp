#include "verify/trace/words.hpp"

#include <llvm/IR/Instructions.h>

namespace sheath::verify {
namespace {

using llvm::Instruction;

constexpr std::size_t most_parts = 48;
constexpr std::size_t most_factors = 7;
constexpr unsigned most_cases = 66;
constexpr unsigned longest_reversal = 13; ///< in bits

term unmodelled_result(path &at, unsigned opcode, term a, term b, unsigned bits) {
  return at.pure(Instruction::getOpcodeName(opcode), {a, b}, interval::of_unsigned(bits));
}

/// How large a polynomial is, in the three ways that multiplying makes worse.
struct bulk {
  std::size_t parts = 1, factors = 0;
  unsigned bits = 0;

  explicit bulk(term value) {
    const polynomial whole(value);
    parts += whole.parts.size();
    bits = bit_length(magnitude(whole.constant));
    for (const auto &[part, coefficient] : whole.parts) {
      factors = std::max(factors, factors_of(part).size());
      bits = std::max(bits, bit_length(magnitude(coefficient)));
    }
  }
};

/// The choice that a term is a multiple of, give or take a constant; otherwise null.
term sole_choice(term value) {
  const term part = value->kind == op::sum && value->operands.size() == 1 ? value->operands[0] : value;
  return part->kind == op::choice ? part : term();
}

/// Whether a term picks one of a few constants, as a flag or a power of two does. Its last case may be anything.
bool is_table(term value) {
  unsigned cases = 0;
  for (term picked = sole_choice(value); picked.exists(); picked = sole_choice(value)) {
    const bool is_first = picked->operands[1]->is_constant();
    if (++cases > most_cases || (!is_first && !picked->operands[2]->is_constant()))
      return false;
    value = picked->operands[is_first ? 2 : 1];
  }
  return cases > 0 && (value->is_constant() || cases > 2);
}

/// Applies an operation to each case of a table, where it is linear.
term by_cases(term table, llvm::function_ref<term(term)> operation) {
  const term picked = sole_choice(table);
  if (!picked.exists())
    return operation(table);
  const auto [factor, rest] = factor_out(table, picked);
  const term if_true = by_cases(factor * picked->operands[1] + rest, operation);
  return choice(picked->operands[0], if_true, by_cases(factor * picked->operands[2] + rest, operation));
}

term tidied(term value, unsigned bits) {
  return bulk(value).bits > std::max(bits, 32U) ? congruent(value, power_of_two(bits)) : value;
}

term product(path &at, term a, term b, unsigned bits) {
  const auto plain = [&](term left, term right) {
    const bulk first(left), second(right);
    if ((first.parts - 1) * (second.parts - 1) > most_parts || first.factors + second.factors > most_factors ||
        first.bits + second.bits > 100)
      return unmodelled_result(at, Instruction::Mul, left, right, bits);
    return tidied(left * right, bits);
  };
  if (a->is_constant() || b->is_constant())
    return plain(a, b);
  if (is_table(a))
    std::swap(a, b);
  if (is_table(b))
    return by_cases(b, [&](term factor) { return plain(a, factor); });
  return plain(a, b);
}

/// A size that is converted to unsigned is taken not to be negative, since that conversion would overflow.
term size_as_number(path &at, term word, unsigned bits, bool is_signed) {
  if (!is_signed && bits >= 32 && at.launch.may_limit_sizes && word->is_of_launch() && word->kind != op::sum &&
      word->range.low < 0) {
    const term_list sizes = factors_of(word);
    const auto is_plain = [](term size) { return size->kind != op::choice && size->range.high > 4096; };
    if (llvm::all_of(sizes, is_plain) && !at.known().is_at_least(word, 0))
      for (const term size : sizes)
        if (size->kind == op::symbol || size->kind == op::apply)
          at.launch.assume_size(size >= 0);
  }
  return at.number(word, bits, is_signed);
}

/// `value` without its sign, and the condition that it has none.
std::pair<term, term> without_sign(path &at, term value, bool is_signed) {
  if (!is_signed || at.known().is_at_least(value, 0))
    return {value, at.launch.terms.truth(true)};
  return {choice(value >= 0, value, -value), value >= 0};
}

term division(path &at, unsigned opcode, term a, term b, unsigned bits) {
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const bool is_quotient = opcode == Instruction::SDiv || opcode == Instruction::UDiv;
  const term dividend = size_as_number(at, a, bits, is_signed);
  const term is_positive = without_sign(at, dividend, is_signed).second;
  const auto divide = [&](term divisor) {
    const auto [size, keeps_sign] = without_sign(at, divisor, is_signed);
    const auto of = [&](term value) { return is_quotient ? quotient(value, size) : modulo(value, size); };
    term result = is_positive->is_true() ? of(dividend) : choice(is_positive, of(dividend), -of(-dividend));
    if (is_quotient)
      result = choice(keeps_sign, result, -result);
    const term is_defined = !equal(divisor, 0);
    if (at.known().proves(is_defined))
      return result;
    return choice(is_defined, result, at.pure("division_by_zero", {dividend}, interval::of_word(bits, is_signed)));
  };
  const term divisor = size_as_number(at, b, bits, is_signed);
  at.note_nonlinear(divisor);
  return is_table(divisor) ? by_cases(divisor, divide) : divide(divisor);
}

term shift(path &at, unsigned opcode, term a, term b, unsigned bits) {
  const term value = opcode == Instruction::Shl ? a : at.number(a, bits, opcode == Instruction::AShr);
  const auto shifted = [&](wide amount) {
    const term factor = at.launch.terms.constant(power_of_two(static_cast<unsigned>(amount)));
    return opcode == Instruction::Shl ? product(at, value, factor, bits) : quotient(value, factor);
  };
  const term amount = at.number(b, bits, false);
  at.note_nonlinear(amount);
  const interval range = intersection(at.known().range(amount), {0, bits});
  if (range.is_empty() || range.low == bits)
    return at.arbitrary(interval::of_unsigned(bits));
  term result =
      range.high == bits ? at.pure("oversized_shift", {a, b}, interval::of_unsigned(bits)) : shifted(range.high);
  for (wide each = range.high - 1; each >= range.low; --each)
    result = choice(amount <= each, shifted(each), result);
  return result;
}

/// `a & b`, where either may be negative.
term conjunction(path &at, term a, term b, unsigned bits) {
  if (a->is_constant() || b->is_constant())
    return bit_and(a, b);
  if (is_table(a))
    std::swap(a, b);
  if (is_table(b))
    return by_cases(b, [&](term mask) {
      return mask->is_constant() ? bit_and(a, mask) : bit_and(at.number(a, bits, false), at.number(mask, bits, false));
    });
  if (a->range.high < 0)
    std::swap(a, b);
  if (b->range.high < 0)
    return a - conjunction(at, a, -b - 1, bits);
  const term result = bit_and(at.number(a, bits, false), at.number(b, bits, false));
  if (result->kind == op::bit_and) {
    at.note_nonlinear(a);
    at.note_nonlinear(b);
  }
  return result;
}

term disjunction(path &at, bool is_exclusive, term a, term b, unsigned bits) {
  const interval flags{0, 1};
  if (flags.contains(a->range) && flags.contains(b->range))
    return as_number(is_exclusive ? (a >= 1 && b <= 0) || (a <= 0 && b >= 1) : a >= 1 || b >= 1);
  if (a->is_constant() || (is_table(a) && !b->is_constant()))
    std::swap(a, b);
  const auto with = [&](term other) {
    const term common = conjunction(at, a, other, bits);
    if (common->range == interval{0, 0})
      return a + other;
    // Field by field, the result's range is exact.
    if (other->is_constant() && other->value >= 0)
      return bit_and(a, -other - 1) + other - (is_exclusive ? common : common * 0);
    const term result = a + other - common * (is_exclusive ? 2 : 1);
    const interval both = hull(a->range, other->range);
    const bool is_narrow = both.low >= 0 && bit_length(both.high) < bits;
    return is_narrow ? modulo(result, power_of_two(bit_length(both.high))) : result;
  };
  return is_table(b) ? by_cases(b, with) : with(b);
}

term are_equal(path &at, term a, term b, unsigned bits) {
  const interval close{1 - power_of_two(bits), power_of_two(bits) - 1};
  if (const term difference = a - b; close.contains(difference->range))
    return equal(difference, 0);
  const bool is_signed = (a->is_constant() ? b : a)->range.low < 0;
  const term left = at.number(a, bits, is_signed);
  return equal(left, at.number(b, bits, is_signed));
}

} // namespace

term binary_operation(path &at, unsigned opcode, term a, term b, unsigned bits) {
  if (bulk(a).parts + bulk(b).parts > most_parts)
    return unmodelled_result(at, opcode, a, b, bits);
  switch (opcode) {
  case Instruction::Add:
    return tidied(a + b, bits);
  case Instruction::Sub:
    return tidied(a - b, bits);
  case Instruction::Mul:
    return product(at, a, b, bits);
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    return shift(at, opcode, a, b, bits);
  case Instruction::And:
    return tidied(conjunction(at, a, b, bits), bits);
  case Instruction::Or:
  case Instruction::Xor:
    return tidied(disjunction(at, opcode == Instruction::Xor, a, b, bits), bits);
  default:
    return division(at, opcode, a, b, bits);
  }
}

term comparison(path &at, llvm::CmpInst::Predicate relation, term a, term b, unsigned bits) {
  if (llvm::ICmpInst::isEquality(relation))
    return relation == llvm::CmpInst::ICMP_EQ ? are_equal(at, a, b, bits) : !are_equal(at, a, b, bits);
  const bool is_signed = llvm::CmpInst::isSigned(relation);
  term left = size_as_number(at, a, bits, is_signed);
  term right = size_as_number(at, b, bits, is_signed);
  if (llvm::ICmpInst::isGT(relation) || llvm::ICmpInst::isGE(relation))
    std::swap(left, right);
  return llvm::CmpInst::isStrictPredicate(relation) ? left < right : left <= right;
}

term is_set(path &at, term word, unsigned bits) { return !are_equal(at, word, at.launch.terms.constant(0), bits); }

term integer_intrinsic(path &at, llvm::Intrinsic::ID which, llvm::ArrayRef<term> arguments, unsigned bits) {
  using namespace llvm::Intrinsic;
  const bool is_signed =
      which == smin || which == smax || which == llvm::Intrinsic::abs || which == sadd_sat || which == ssub_sat;
  const auto number = [&](unsigned index) { return size_as_number(at, arguments[index], bits, is_signed); };
  const auto saturated = [&](term value) {
    const interval range = interval::of_word(bits, is_signed);
    return minimum(maximum(value, at.launch.terms.constant(range.low)), at.launch.terms.constant(range.high));
  };
  switch (which) {
  case smin:
  case umin:
    return minimum(number(0), number(1));
  case smax:
  case umax:
    return maximum(number(0), number(1));
  case llvm::Intrinsic::abs:
    return maximum(number(0), -number(0));
  case sadd_sat:
  case uadd_sat:
    return saturated(number(0) + number(1));
  case ssub_sat:
  case usub_sat:
    return saturated(number(0) - number(1));
  case ctlz:
  case cttz:
  case ctpop: {
    if (!arguments[0]->is_constant())
      return at.pure(getBaseName(which).drop_front(5), {arguments[0]}, {0, bits});
    const llvm::APInt value(bits, static_cast<std::uint64_t>(number(0)->value));
    return at.launch.terms.constant(which == ctlz ? value.countl_zero()
                                                  : (which == cttz ? value.countr_zero() : value.popcount()));
  }
  case bitreverse: {
    const term value = at.number(arguments[0], bits, false);
    const unsigned length = bit_length(std::max<wide>(at.known().range(value).high, 0));
    if (length > longest_reversal)
      return {};
    term reversed = at.launch.terms.constant(0);
    for (unsigned bit = 0; bit < length; ++bit)
      reversed = reversed + modulo(quotient(value, power_of_two(bit)), 2) * power_of_two(bits - 1 - bit);
    return reversed;
  }
  case expect:
    return arguments[0];
  default:
    return {};
  }
}

} // namespace sheath::verify
