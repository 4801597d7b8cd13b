#include "verify/solver/session.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringRef.h>

namespace sheath::verify {
namespace {

wide parse_number(llvm::StringRef digits) {
  const bool is_negative = digits.consume_front("-");
  wide value = 0;
  for (const char digit : digits)
    value = std::min(value * 10 + (digit - '0'), unbounded);
  return is_negative ? -value : value;
}

} // namespace

Z3_ast connective(Z3_context context, term part, llvm::ArrayRef<Z3_ast> operands) {
  if (part->kind == op::negation)
    return Z3_mk_not(context, operands[0]);
  return operands.empty() ? Z3_mk_true(context) : Z3_mk_and(context, operands.size(), operands.data());
}

z3_session::z3_session() {
  Z3_config config = Z3_mk_config();
  context_ = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(context_, nullptr);
}

z3_session::~z3_session() { Z3_del_context(context_); }

Z3_solver z3_session::make_solver(theory kind, unsigned effort) {
  Z3_solver engine = kind == theory::bit_vector
                         ? Z3_mk_solver_for_logic(context_, Z3_mk_string_symbol(context_, "QF_UFBV"))
                         : Z3_mk_simple_solver(context_);
  Z3_solver_inc_ref(context_, engine);
  Z3_params settings = Z3_mk_params(context_);
  Z3_params_inc_ref(context_, settings);
  Z3_params_set_uint(context_, settings, Z3_mk_string_symbol(context_, "rlimit"), effort);
  // The older arithmetic is quicker on small linear questions.
  if (kind == theory::linear)
    Z3_params_set_uint(context_, settings, Z3_mk_string_symbol(context_, "arith.solver"), 2);
  // These procedures do not count their work, and can take minutes.
  if (kind == theory::nonlinear)
    for (const char *procedure : {"arith.nl.nra", "arith.nl.grobner", "arith.nl.horner"})
      Z3_params_set_bool(context_, settings, Z3_mk_string_symbol(context_, procedure), false);
  // Z3 would install a signal handler for each question, which threads would race on.
  Z3_params_set_bool(context_, settings, Z3_mk_string_symbol(context_, "ctrl_c"), false);
  Z3_solver_set_params(context_, engine, settings);
  Z3_params_dec_ref(context_, settings);
  return engine;
}

void z3_session::account(Z3_solver engine) {
  Z3_stats statistics = Z3_solver_get_statistics(context_, engine);
  Z3_stats_inc_ref(context_, statistics);
  for (unsigned index = 0; index < Z3_stats_size(context_, statistics); ++index)
    if (llvm::StringRef(Z3_stats_get_key(context_, statistics, index)) == "rlimit count")
      spent_ = Z3_stats_is_uint(context_, statistics, index)
                   ? Z3_stats_get_uint_value(context_, statistics, index)
                   : static_cast<std::uint64_t>(Z3_stats_get_double_value(context_, statistics, index));
  Z3_stats_dec_ref(context_, statistics);
}

valuation z3_session::read_model(Z3_solver engine, const subterms &parts, const translation &translated) {
  Z3_model model = Z3_solver_get_model(context_, engine);
  valuation values;
  if (model == nullptr)
    return values;
  Z3_model_inc_ref(context_, model);
  for (const term part : parts) {
    Z3_ast result = nullptr;
    if ((part->kind != op::symbol && part->kind != op::apply) ||
        !Z3_model_eval(context_, model, translated.values.at(part), true, &result) ||
        !Z3_is_numeral_ast(context_, result))
      continue;
    wide value = parse_number(Z3_get_numeral_string(context_, result));
    if (Z3_sort sort = Z3_get_sort(context_, result); Z3_get_sort_kind(context_, sort) == Z3_BV_SORT)
      if (const unsigned bits = Z3_get_bv_sort_size(context_, sort); value >= power_of_two(bits - 1))
        value -= power_of_two(bits);
    values[part] = value;
  }
  Z3_model_dec_ref(context_, model);
  return values;
}

solution z3_session::check(term condition, llvm::ArrayRef<term> lemmas, theory kind, unsigned effort) {

  const subterms own_parts(condition);
  subterms parts = own_parts;
  for (const term lemma : lemmas)
    parts.add(lemma);
  const std::optional<translation> translated =
      kind == theory::bit_vector ? to_bit_vectors(context_, parts) : to_integers(context_, parts, kind);
  if (!translated)
    return {};

  // Reading a large question costs something too.
  Z3_solver engine = make_solver(kind, effort + 30 * parts.size());
  const llvm::scope_exit release([&] { Z3_solver_dec_ref(context_, engine); });
  for (Z3_ast side_condition : translated->side_conditions)
    Z3_solver_assert(context_, engine, side_condition);
  for (const term lemma : lemmas)
    Z3_solver_assert(context_, engine, translated->values.at(lemma));
  Z3_solver_assert(context_, engine, translated->values.at(condition));
  const Z3_lbool result = Z3_solver_check(context_, engine);
  account(engine);
  if (result == Z3_L_TRUE)
    return {answer::possible, read_model(engine, own_parts, *translated)};
  return {result == Z3_L_FALSE ? answer::impossible : answer::undecided};
}

} // namespace sheath::verify
