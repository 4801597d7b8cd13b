#include "host/term.hpp"

#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <cmath>

namespace sheath::host {
namespace {

/// Beyond about this size, a term becomes an opaque symbol.
constexpr unsigned largest_term = 300;

std::int64_t wrapped(std::int64_t value, number_type type) {
  const llvm::APInt bits = llvm::APInt(64, value).trunc(type.bits);
  return type.is_signed ? bits.getSExtValue() : static_cast<std::int64_t>(bits.getZExtValue());
}

/// Empty where C leaves the result undefined.
std::optional<std::int64_t> fold(op kind, number_type type, std::int64_t left, std::int64_t right) {
  const auto a = static_cast<std::uint64_t>(left), b = static_cast<std::uint64_t>(right);
  const bool divides = kind == op::divide || kind == op::remainder;
  const bool shifts = kind == op::shift_left || kind == op::shift_right;
  if ((divides && (right == 0 || (left == INT64_MIN && right == -1))) || (shifts && b >= type.bits))
    return std::nullopt;
  switch (kind) {
  case op::add:
    return a + b;
  case op::subtract:
    return a - b;
  case op::multiply:
    return a * b;
  case op::divide:
    return type.is_signed ? left / right : a / b;
  case op::remainder:
    return type.is_signed ? left % right : a % b;
  case op::shift_left:
    return a << b;
  case op::shift_right:
    return type.is_signed ? left >> b : a >> b;
  case op::bit_and:
    return a & b;
  case op::bit_or:
    return a | b;
  case op::bit_xor:
    return a ^ b;
  case op::less:
    return type.is_signed ? left < right : a < b;
  default:
    return a == b;
  }
}

bool compares(op kind) { return kind == op::less || kind == op::equal; }

bool commutes(op kind) {
  return llvm::is_contained({op::add, op::multiply, op::bit_and, op::bit_or, op::bit_xor, op::equal}, kind);
}

bool is_negation(const term *number) {
  return number->kind == op::bit_xor && number->type == truth_type && constant_of(number->operands[1]) == 1;
}

/// Whether every value of `from` is one of `to`.
bool fits(number_type from, number_type to) {
  return from.is_signed == to.is_signed ? from.bits <= to.bits : to.is_signed && from.bits < to.bits;
}

} // namespace

std::optional<std::int64_t> constant_of(const term *number) {
  if (number == nullptr || number->kind != op::constant || number->type.is_float)
    return std::nullopt;
  return number->value;
}

std::optional<double> real_of(const term *number) {
  if (number == nullptr || number->kind != op::constant || !number->type.is_float)
    return std::nullopt;
  return std::bit_cast<double>(number->value);
}

void for_each_symbol(const term *number, llvm::function_ref<void(const term &)> visit) {
  llvm::SmallDenseSet<const term *, 16> seen;
  for (llvm::SmallVector<const term *> work{number}; !work.empty();) {
    const term *next = work.pop_back_val();
    if (next == nullptr || next->newest_symbol == 0 || !seen.insert(next).second)
      continue;
    if (next->kind == op::symbol)
      visit(*next);
    llvm::append_range(work, llvm::reverse(next->operands));
  }
}

std::string to_string(const term *number) {
  if (number == nullptr)
    return "?";
  const auto operand = [&](unsigned index) {
    const term *inner = number->operands[index];
    while (inner->kind == op::convert)
      inner = inner->operands[0];
    return inner->kind == op::constant || inner->kind == op::symbol ? to_string(inner) : "(" + to_string(inner) + ")";
  };
  static constexpr std::array signs{"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", "=="};
  switch (number->kind) {
  case op::constant:
    return number->type.is_float ? std::to_string(*real_of(number)) : std::to_string(number->value);
  case op::symbol:
    return number->name;
  case op::convert:
    return to_string(number->operands[0]);
  case op::select:
    return operand(0) + " ? " + operand(1) + " : " + operand(2);
  default:
    if (is_negation(number))
      return "!" + operand(0);
    return operand(0) + " " + signs[static_cast<int>(number->kind) - static_cast<int>(op::add)] + " " + operand(1);
  }
}

const term *term_pool::intern(op kind, number_type type, std::int64_t value, llvm::ArrayRef<const term *> operands) {
  const term *&known = known_[{kind, type, value, llvm::SmallVector<const term *, 3>(operands)}];
  if (known != nullptr)
    return known;
  term made{.kind = kind, .type = type, .value = value, .operands = llvm::SmallVector<const term *, 3>(operands)};
  bool has_floats = type.is_float;
  for (const term *each : operands) {
    made.newest_symbol = std::max(made.newest_symbol, each->newest_symbol);
    made.size += each->size;
    has_floats |= each->type.is_float;
  }
  const bool undefined = made.newest_symbol == 0;
  // Choices are what makes terms grow. Whatever is kept must leave room for sums of it, and for tests of those.
  const unsigned room = type == truth_type ? 8 : kind == op::select ? 1 : 3;
  if (kind != op::constant && (made.size > room * largest_term || has_floats || undefined))
    return known = symbol("a computed value", type, origin::opaque, operands);
  return known = &terms_.emplace_back(std::move(made));
}

const term *term_pool::constant(std::int64_t value, number_type type) {
  return type.is_float ? real(static_cast<double>(value), type) : intern(op::constant, type, wrapped(value, type), {});
}

const term *term_pool::real(double value, number_type type) {
  if (type.bits != 32 && type.bits != 64)
    return symbol("a computed value", type);
  return intern(op::constant, type, std::bit_cast<std::int64_t>(type.bits == 32 ? static_cast<float>(value) : value),
                {});
}

term *term_pool::symbol(std::string name, number_type type, origin source, llvm::ArrayRef<const term *> computed_from) {
  return &terms_.emplace_back(term{.kind = op::symbol,
                                   .type = type,
                                   .operands = llvm::SmallVector<const term *, 3>(computed_from),
                                   .newest_symbol = ++symbols_,
                                   .name = std::move(name),
                                   .source = source});
}

const term *term_pool::apply_to_reals(op kind, const term *left, const term *right) {
  const auto a = real_of(left), b = real_of(right);
  if (!a || !b)
    return intern(kind, compares(kind) ? truth_type : left->type, 0, {left, right});
  if (compares(kind))
    return truth(kind == op::less ? *a < *b : *a == *b);
  if (kind == op::add || kind == op::subtract)
    return real(kind == op::add ? *a + *b : *a - *b, left->type);
  return real(kind == op::multiply ? *a * *b : *a / *b, left->type);
}

/// Null if no rule applies. A constant operand of an operation that commutes is on the right.
const term *term_pool::simplify(op kind, const term *left, const term *right) {
  const auto number = constant_of(right);
  const bool logical = left->type == truth_type && (kind == op::bit_and || kind == op::bit_or);
  if (left == right && (compares(kind) || kind == op::subtract))
    return compares(kind) ? truth(kind == op::equal) : constant(0, left->type);
  if (logical && number)
    return (*number != 0) == (kind == op::bit_and) ? left : right;
  if (logical && (left == right || left == negation(right)))
    return left == right ? left : truth(kind == op::bit_or);
  if (kind == op::subtract && left->kind == op::add && left->operands[0] == right)
    return left->operands[1];
  if (!number)
    return nullptr;
  if (kind == op::subtract)
    return apply(op::add, left, apply(op::subtract, constant(0, right->type), right));
  if (kind == op::multiply && *number == 0)
    return right;
  if (((kind == op::multiply || kind == op::divide) && *number == 1) ||
      (*number == 0 && llvm::is_contained({op::add, op::shift_left, op::shift_right, op::bit_or, op::bit_xor}, kind)))
    return left;
  if (left->kind == kind && llvm::is_contained({op::add, op::multiply, op::bit_xor}, kind) &&
      constant_of(left->operands[1]))
    return apply(kind, left->operands[0], apply(kind, left->operands[1], right));
  if (kind == op::equal && left->type == truth_type)
    return *number == 0 ? negation(left) : left;
  if (kind == op::equal && *number == 0 && left->kind == op::convert && left->operands[0]->type == truth_type)
    return negation(left->operands[0]);
  return nullptr;
}

const term *term_pool::apply(op kind, const term *left, const term *right) {
  if (left->type.is_float)
    return apply_to_reals(kind, left, right);
  const number_type type = compares(kind) ? truth_type : left->type;
  if (constant_of(left) && constant_of(right)) {
    if (const auto folded = fold(kind, left->type, left->value, right->value))
      return constant(*folded, type);
  } else if (commutes(kind) && constant_of(left)) {
    return apply(kind, right, left);
  } else if (const term *simpler = simplify(kind, left, right)) {
    return simpler;
  }
  return intern(kind, type, 0, {left, right});
}

const term *term_pool::select(const term *condition, const term *if_true, const term *if_false) {
  if (const auto known = constant_of(condition))
    return *known != 0 ? if_true : if_false;
  if (if_true == if_false)
    return if_true;
  if (if_true->type == truth_type && constant_of(if_false) == 0)
    return apply(op::bit_and, condition, if_true);
  if (if_true->type == truth_type && constant_of(if_true) == 1)
    return apply(op::bit_or, condition, if_false);
  return intern(op::select, if_true->type, 0, {condition, if_true, if_false});
}

const term *term_pool::convert(const term *number, number_type type) {
  if (number->type == type)
    return number;
  if (type == truth_type)
    return negation(apply(op::equal, number, constant(0, number->type)));
  if (const auto known = constant_of(number); known && (!type.is_float || number->type.is_signed || *known >= 0))
    return constant(*known, type);
  if (const auto known = real_of(number); known && (type.is_float || std::abs(*known) < 0x1p62))
    return type.is_float ? real(*known, type) : constant(static_cast<std::int64_t>(*known), type);
  if (number->kind == op::convert && !type.is_float &&
      (fits(number->operands[0]->type, number->type) || type.bits <= number->type.bits))
    return convert(number->operands[0], type);
  // A size is then one term, whether it was computed in `size_t` or by the model.
  if (type == byte_count_type && number->type.bits == 64 && (number->kind == op::add || number->kind == op::multiply))
    return apply(number->kind, convert(number->operands[0], type), convert(number->operands[1], type));
  return intern(op::convert, type, 0, {number});
}

const term *term_pool::negation(const term *condition) { return apply(op::bit_xor, condition, truth(true)); }

const term *term_pool::substitute(const term *number, const term *symbol, const term *replacement) {
  if (number == symbol)
    return replacement;
  if (number->newest_symbol < symbol->newest_symbol)
    return number;
  if (number->kind == op::symbol) {
    bool depends = false;
    for_each_symbol(number, [&](const term &each) { depends |= &each == symbol; });
    return depends ? this->symbol(number->name, number->type, origin::opaque, {replacement}) : number;
  }
  const auto operand = [&](unsigned index) { return substitute(number->operands[index], symbol, replacement); };
  if (number->kind == op::convert)
    return convert(operand(0), number->type);
  if (number->kind == op::select)
    return select(operand(0), operand(1), operand(2));
  return apply(number->kind, operand(0), operand(1));
}

} // namespace sheath::host
