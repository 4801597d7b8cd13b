// Terms as Z3's integers.
#include "verify/solver/session.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

class integer_translator {
public:
  integer_translator(Z3_context context, theory kind)
      : context_(context), integer_(Z3_mk_int_sort(context)), is_linear_(kind == theory::linear) {}

  translation translate(const subterms &parts) {
    for (const term part : parts) {
      const auto operands =
          llvm::to_vector<6>(llvm::map_range(part->operands, [&](term operand) { return result_.values.at(operand); }));
      Z3_ast value = make(part, operands);
      result_.values[part] = value;
      if (!part->is_condition() && part->kind != op::sum && part->kind != op::choice)
        confine(value, part->range);
    }
    return std::move(result_);
  }

private:
  Z3_ast number(wide value) { return Z3_mk_numeral(context_, to_string(value).c_str(), integer_); }
  Z3_ast variable(term part) { return Z3_mk_const(context_, Z3_mk_int_symbol(context_, part->id), integer_); }

  Z3_ast times(wide coefficient, Z3_ast value) {
    const Z3_ast factors[] = {number(coefficient), value};
    return coefficient == 1 ? value : Z3_mk_mul(context_, 2, factors);
  }

  void confine(Z3_ast value, interval range) {
    if (range.low > -unbounded)
      result_.side_conditions.push_back(Z3_mk_ge(context_, value, number(range.low)));
    if (range.high < unbounded)
      result_.side_conditions.push_back(Z3_mk_le(context_, value, number(range.high)));
  }

  Z3_ast sum(term part, llvm::ArrayRef<Z3_ast> operands) {
    llvm::SmallVector<Z3_ast, 8> addends{number(part->value)};
    for (const auto [operand, coefficient] : llvm::zip(operands, part->coefficients))
      addends.push_back(times(coefficient, operand));
    return Z3_mk_add(context_, addends.size(), addends.data());
  }

  /// A quotient and a remainder by a constant share one variable. Lemmas define those by a variable.
  Z3_ast division(term part, Z3_ast dividend) {
    if (!part->operands[1]->is_constant())
      return variable(part);
    const wide divisor = part->operands[1]->value;
    const term whole = part->store->intern(op::quotient, 0, part->operands);
    const Z3_ast difference[] = {dividend, times(divisor, variable(whole))};
    Z3_ast rest = Z3_mk_sub(context_, 2, difference);
    if (part == whole)
      confine(rest, {0, divisor - 1});
    else
      confine(variable(whole), whole->range);
    return part == whole ? variable(whole) : rest;
  }

  Z3_ast application(term part, llvm::ArrayRef<Z3_ast> arguments) {
    const llvm::SmallVector<Z3_sort, 6> domain(arguments.size(), integer_);
    Z3_symbol name = Z3_mk_string_symbol(context_, ("f" + to_string(part->value)).c_str());
    return Z3_mk_app(context_, Z3_mk_func_decl(context_, name, domain.size(), domain.data(), integer_),
                     arguments.size(), arguments.data());
  }

  Z3_ast make(term part, llvm::ArrayRef<Z3_ast> operands) {
    switch (part->kind) {
    case op::sum:
      return sum(part, operands);
    case op::product:
      return is_linear_ ? variable(part) : Z3_mk_mul(context_, operands.size(), operands.data());
    case op::symbol:
    case op::bit_and:
      return variable(part);
    case op::apply:
      return application(part, operands);
    case op::quotient:
    case op::modulo:
      return division(part, operands[0]);
    case op::choice:
      return Z3_mk_ite(context_, operands[0], operands[1], operands[2]);
    case op::at_most:
      return Z3_mk_le(context_, operands[0], number(part->value));
    case op::equals:
      return Z3_mk_eq(context_, operands[0], number(part->value));
    default:
      return connective(context_, part, operands);
    }
  }

  Z3_context context_;
  Z3_sort integer_;
  bool is_linear_;
  translation result_;
};

} // namespace

translation to_integers(Z3_context context, const subterms &parts, theory kind) {
  return integer_translator(context, kind).translate(parts);
}

} // namespace sheath::verify
