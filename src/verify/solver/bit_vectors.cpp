// Terms as Z3's bit-vectors, in two's complement.
#include "verify/solver/session.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

constexpr unsigned widest = 100;
constexpr std::size_t most_gates = 60'000;

unsigned bits_for(interval range) { return std::max(bit_length(range.high), bit_length(-range.low - 1)) + 1; }

/// Roughly, in adders of one bit.
std::size_t gates_for(term part) {
  const std::size_t bits = bits_for(part->operands.empty() ? part->range : hull(part->range, part->operands[0]->range));
  if (part->kind == op::product)
    return bits * bits * (part->operands.size() - 1) / 2;
  if (part->kind != op::quotient && part->kind != op::modulo)
    return bits * part->operands.size();
  return part->operands[1]->is_constant() && is_power_of_two(part->operands[1]->value) ? 0 : bits * bits;
}

class bit_translator {
public:
  explicit bit_translator(Z3_context context) : context_(context) {}

  translation translate(const subterms &parts) {
    for (const term part : parts) {
      const auto operands =
          llvm::to_vector<6>(llvm::map_range(part->operands, [&](term operand) { return result_.values.at(operand); }));
      Z3_ast value = make(part, operands, bits_for(part->range));
      result_.values[part] = value;
    }
    return std::move(result_);
  }

private:
  Z3_sort sort(unsigned bits) { return Z3_mk_bv_sort(context_, bits); }
  unsigned width(Z3_ast value) { return Z3_get_bv_sort_size(context_, Z3_get_sort(context_, value)); }

  Z3_ast number(wide value, unsigned bits) {
    return Z3_mk_numeral(context_, to_string(floor_modulo(value, power_of_two(bits))).c_str(), sort(bits));
  }

  Z3_ast resized(Z3_ast value, unsigned bits) {
    const unsigned old = width(value);
    return old > bits ? Z3_mk_extract(context_, bits - 1, 0, value) : Z3_mk_sign_ext(context_, bits - old, value);
  }

  /// Makes a sign bit that the range fixes a constant, which keeps the circuits above it small.
  Z3_ast fitted(Z3_ast value, term part) {
    const unsigned bits = bits_for(part->range);
    if (part->range.low < 0 || bits < 2)
      return resized(value, bits);
    return Z3_mk_zero_ext(context_, 1, resized(value, bits - 1));
  }

  Z3_ast unknown(term part, llvm::ArrayRef<Z3_ast> operands) {
    llvm::SmallVector<Z3_ast, 6> arguments;
    for (Z3_ast operand : operands)
      arguments.push_back(resized(operand, widest));
    const llvm::SmallVector<Z3_sort, 6> domain(arguments.size(), sort(widest));
    const unsigned bits = bits_for(part->range);
    Z3_symbol name = Z3_mk_string_symbol(context_, ("b" + to_string(part->value)).c_str());
    Z3_func_decl function = Z3_mk_func_decl(context_, name, domain.size(), domain.data(), sort(bits));
    Z3_ast value = fitted(Z3_mk_app(context_, function, arguments.size(), arguments.data()), part);
    result_.side_conditions.push_back(Z3_mk_bvsge(context_, value, number(part->range.low, bits)));
    result_.side_conditions.push_back(Z3_mk_bvsle(context_, value, number(part->range.high, bits)));
    return value;
  }

  Z3_ast sum(term part, llvm::ArrayRef<Z3_ast> operands, unsigned bits) {
    Z3_ast total = number(part->value, bits);
    for (const auto [operand, coefficient] : llvm::zip(operands, part->coefficients)) {
      Z3_ast multiple = Z3_mk_bvmul(context_, number(magnitude(coefficient), bits), resized(operand, bits));
      total = coefficient < 0 ? Z3_mk_bvsub(context_, total, multiple) : Z3_mk_bvadd(context_, total, multiple);
    }
    return total;
  }

  Z3_ast division(term part, Z3_ast dividend, Z3_ast divisor) {
    const unsigned bits = std::max(width(dividend), width(divisor)) + 1;
    dividend = resized(dividend, bits);
    divisor = resized(divisor, bits);
    const bool is_quotient = part->kind == op::quotient;
    if (const term by = part->operands[1]; by->is_constant() && is_power_of_two(by->value))
      return is_quotient ? Z3_mk_bvashr(context_, dividend, number(bit_length(by->value) - 1, bits))
                         : Z3_mk_bvand(context_, dividend, number(by->value - 1, bits));
    Z3_ast one = number(1, bits);
    divisor = Z3_mk_ite(context_, Z3_mk_bvsge(context_, divisor, one), divisor, one);
    if (part->operands[0]->range.low >= 0)
      return is_quotient ? Z3_mk_bvudiv(context_, dividend, divisor) : Z3_mk_bvurem(context_, dividend, divisor);
    Z3_ast rest = Z3_mk_bvsmod(context_, dividend, divisor);
    return is_quotient ? Z3_mk_bvsdiv(context_, Z3_mk_bvsub(context_, dividend, rest), divisor) : rest;
  }

  Z3_ast comparison(term part, Z3_ast operand) {
    const unsigned bits = std::max(width(operand), bits_for({part->value, part->value}));
    const auto relation = part->kind == op::equals ? Z3_mk_eq : Z3_mk_bvsle;
    return relation(context_, resized(operand, bits), number(part->value, bits));
  }

  Z3_ast make(term part, llvm::ArrayRef<Z3_ast> operands, unsigned bits) {
    switch (part->kind) {
    case op::sum:
      return fitted(sum(part, operands, bits), part);
    case op::product: {
      Z3_ast product = resized(operands[0], bits);
      for (Z3_ast factor : operands.drop_front())
        product = Z3_mk_bvmul(context_, product, resized(factor, bits));
      return fitted(product, part);
    }
    case op::symbol:
    case op::apply:
      return unknown(part, operands);
    case op::quotient:
    case op::modulo:
      return fitted(division(part, operands[0], operands[1]), part);
    case op::bit_and:
      return fitted(Z3_mk_bvand(context_, resized(operands[0], bits), resized(operands[1], bits)), part);
    case op::choice:
      return fitted(Z3_mk_ite(context_, operands[0], resized(operands[1], bits), resized(operands[2], bits)), part);
    case op::at_most:
    case op::equals:
      return comparison(part, operands[0]);
    default:
      return connective(context_, part, operands);
    }
  }

  Z3_context context_;
  translation result_;
};

} // namespace

std::optional<translation> to_bit_vectors(Z3_context context, const subterms &parts) {
  const auto is_too_wide = [](term part) {
    return bits_for(part->range) > widest || (part->is_condition() && bit_length(magnitude(part->value)) > widest);
  };
  std::size_t gates = 0;
  for (const term part : parts)
    gates += gates_for(part);
  if (gates > most_gates || llvm::any_of(parts, is_too_wide))
    return std::nullopt;
  return bit_translator(context).translate(parts);
}

} // namespace sheath::verify
