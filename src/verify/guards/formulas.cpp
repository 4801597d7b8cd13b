#include "verify/guards/formulas.hpp"

#include "verify/term/traversal.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::verify {
namespace {

using abi::formula_op;

bool fits(wide value) { return magnitude(value) <= INT64_MAX; }

abi::formula step(formula_op op, unsigned left, unsigned right, wide value = 0) {
  return {op, static_cast<std::uint16_t>(left), static_cast<std::uint16_t>(right), static_cast<std::int64_t>(value)};
}

} // namespace

formula_list::formula_list() {
  for (const std::int64_t value : {std::int64_t{0}, std::int64_t{1}, abi::too_large})
    add(step(formula_op::constant, 0, 0, value));
}

unsigned formula_list::add(abi::formula made) {
  const std::tuple<formula_op, unsigned, unsigned, std::int64_t> key(made.op, made.left, made.right, made.value);
  if (const auto known = numbers_.find(key); known != numbers_.end())
    return known->second;
  if (is_full())
    return abi::formula_unknown;
  all.push_back(made);
  return numbers_[key] = all.size() - 1;
}

unsigned formula_list::constant(wide value) {
  return fits(value) ? add(step(formula_op::constant, 0, 0, value)) : abi::formula_unknown;
}

unsigned formula_list::argument(std::uint32_t offset, std::uint32_t size, bool is_signed) {
  return add(step(is_signed ? formula_op::signed_argument : formula_op::unsigned_argument, offset, size));
}

unsigned formula_list::sum(unsigned left, unsigned right, wide factor) {
  if (right == abi::formula_zero || factor == 0)
    return left;
  if (left == abi::formula_zero && factor == 1)
    return right;
  return fits(factor) ? add(step(formula_op::add, left, right, factor)) : abi::formula_unknown;
}

unsigned formula_list::product(unsigned left, unsigned right) {
  if (left == abi::formula_one || right == abi::formula_one)
    return left == abi::formula_one ? right : left;
  return combine(formula_op::multiply, left, right);
}

unsigned formula_list::combine(formula_op op, unsigned left, unsigned right) {
  const bool picks = op == formula_op::least || op == formula_op::greatest;
  return picks && left == right ? left : add(step(op, left, right));
}

unsigned formula_list::compare(formula_op op, unsigned left, wide value) {
  // No formula has the value `too_large` but one whose value is not known, and then neither is the result.
  if (op == formula_op::at_most && value > 0)
    return add(step(op, left, 0, std::min<wide>(value, INT64_MAX)));
  return add(step(op, left, 0, fits(value) ? value : abi::too_large));
}

bool formula_list::can_write(term value) const {
  return value->is_of_launch() && llvm::all_of(subterms(value), [&](term part) {
           return (part->kind != op::symbol && part->kind != op::apply) || sources_.contains(part);
         });
}

unsigned formula_list::write_node(term value, llvm::ArrayRef<unsigned> operands) {
  unsigned result = abi::formula_one;
  switch (value->kind) {
  case op::sum:
    result = abi::formula_zero;
    for (const auto [operand, coefficient] : llvm::zip(operands, value->coefficients))
      result = sum(result, operand, coefficient);
    return sum(result, abi::formula_one, value->value);
  case op::product:
  case op::all:
    for (const unsigned operand : operands)
      result = product(result, operand);
    return result;
  case op::symbol:
  case op::apply:
    return sources_.contains(value) ? add(sources_.at(value)) : abi::formula_unknown;
  case op::quotient:
    return combine(formula_op::quotient, operands[0], operands[1]);
  case op::modulo:
    return combine(formula_op::modulo, operands[0], operands[1]);
  case op::bit_and:
    return combine(formula_op::bit_and, operands[0], operands[1]);
  case op::choice:
    result = product(operands[0], operands[1]);
    return sum(result, product(compare(formula_op::equals, operands[0], 0), operands[2]));
  case op::at_most:
    return compare(formula_op::at_most, operands[0], value->value);
  case op::equals:
    return compare(formula_op::equals, operands[0], value->value);
  case op::negation:
    return compare(formula_op::equals, operands[0], 0);
  }
  return abi::formula_unknown;
}

unsigned formula_list::write(term value) {
  for (const term part : subterms(value)) {
    if (written_.contains(part))
      continue;
    const unsigned number =
        write_node(part, llvm::map_to_vector(part->operands, [&](term operand) { return written_.at(operand); }));
    written_[part] = number;
  }
  return written_.at(value);
}

} // namespace sheath::verify
