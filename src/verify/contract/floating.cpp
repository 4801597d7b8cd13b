// Floating-point arithmetic is uninterpreted, but for constants. Only `real_arithmetic` makes it that of the reals.
#include "verify/contract/simplifier.hpp"

#include "verify/trace/layout.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace sheath::verify::contract {
namespace {

using llvm::APFloat;
using llvm::Instruction;

constexpr auto nearest = llvm::RoundingMode::NearestTiesToEven;

APFloat decode(term bits, const llvm::Type *type) { return real_from(bits->value, type); }

llvm::Intrinsic::ID intrinsic_of(const Instruction &operation) {
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
  return call != nullptr ? call->getIntrinsicID() : llvm::Intrinsic::not_intrinsic;
}

std::optional<APFloat> computed(const Instruction &operation, llvm::ArrayRef<term> operands) {
  const llvm::fltSemantics &format = operation.getType()->getScalarType()->getFltSemantics();
  const auto operand = [&](unsigned index) {
    return decode(operands[index], operation.getOperand(0)->getType()->getScalarType());
  };
  APFloat result(format);
  bool is_inexact = false;
  switch (operation.getOpcode()) {
  case Instruction::FAdd:
    return operand(0) + operand(1);
  case Instruction::FSub:
    return operand(0) - operand(1);
  case Instruction::FMul:
    return operand(0) * operand(1);
  case Instruction::FDiv:
    return operand(0) / operand(1);
  case Instruction::FNeg:
    return -operand(0);
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    (result = operand(0)).convert(format, nearest, &is_inexact);
    return result;
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    result.convertFromAPInt(llvm::APInt(64, static_cast<std::uint64_t>(operands[0]->value)), operands[0]->value < 0,
                            nearest);
    return result;
  default:
    break;
  }
  switch (intrinsic_of(operation)) {
  case llvm::Intrinsic::fma:
    (result = operand(0)).fusedMultiplyAdd(operand(1), operand(2), nearest);
    return result;
  case llvm::Intrinsic::fabs:
    return llvm::abs(operand(0));
  case llvm::Intrinsic::minnum:
    return llvm::minnum(operand(0), operand(1));
  case llvm::Intrinsic::maxnum:
    return llvm::maxnum(operand(0), operand(1));
  default:
    return std::nullopt;
  }
}

/// A comparison of two numbers by their bits, which have a sign.
term compared(llvm::CmpInst::Predicate relation, term a, term b, const llvm::Type *type) {
  const auto rank_of = [&](term bits) { return choice(bits >= 0, bits, -bits - power_of_two(bits_of(type) - 1)); };
  const auto allows = [&](llvm::CmpInst::Predicate outcome) { return a->store->truth((relation & outcome) != 0); };
  const wide infinity = nearest_real(HUGE_VAL, type);
  const term left = rank_of(a), right = rank_of(b);
  return select(within(left, {-infinity, infinity}) && within(right, {-infinity, infinity}),
                (allows(llvm::CmpInst::FCMP_OEQ) && equal(left, right)) ||
                    (allows(llvm::CmpInst::FCMP_OLT) && left < right) ||
                    (allows(llvm::CmpInst::FCMP_OGT) && right < left),
                allows(llvm::CmpInst::FCMP_UNO));
}

/// For `fmin` and `fmax`, that the result is the one operand or the other. Otherwise null.
term choice_lemma(const Instruction &operation, term result, const llvm::Type *type) {
  using enum llvm::CmpInst::Predicate;
  const llvm::Intrinsic::ID called = intrinsic_of(operation);
  if (called != llvm::Intrinsic::minnum && called != llvm::Intrinsic::maxnum)
    return {};
  const auto is_chosen = [&](term one, term other) {
    return compared(FCMP_OEQ, result, one, type) &&
           compared(called == llvm::Intrinsic::minnum ? FCMP_ULE : FCMP_UGE, one, other, type);
  };
  const term a = result->operands[0], b = result->operands[1];
  return is_chosen(a, b) || is_chosen(b, a) || (compared(FCMP_UNO, a, a, type) && compared(FCMP_UNO, b, b, type));
}

/// Monomials are uninterpreted, so the solver sees only linear equations without constants. Those have a solution in
/// the integers if they have one in the reals.
term real_product(logic &with, term a, term b) {
  const unsigned times = with.function({.name = "a product of reals"});
  const std::function<term_list(term)> factors = [&](term part) {
    if (part->kind != op::apply || part->value != times)
      return term_list{part};
    term_list all = factors(part->operands[0]);
    all.push_back(part->operands[1]);
    return all;
  };
  const term one = with.terms.apply(with.function({.name = "1.0", .range = {1, unbounded}}), {});
  polynomial result;
  for (const auto &[left, left_coefficient] : polynomial(a).parts) {
    for (const auto &[right, right_coefficient] : polynomial(b).parts) {
      term_list all = factors(left);
      all.append(factors(right));
      llvm::erase(all, one);
      llvm::sort(all, [](term x, term y) { return x->id < y->id; });
      term product = all.empty() ? one : all[0];
      for (std::size_t index = 1; index < all.size(); ++index)
        product = with.terms.apply(times, {product, all[index]});
      result.add(product, with.terms.checked(left_coefficient, right_coefficient));
    }
  }
  return result.build(with.terms);
}

} // namespace

term simplifier::as_real(term bits, const llvm::Type *type) {
  constexpr unsigned as_reals = 200; // a width that no word has
  if (const term known = results_.lookup({bits, as_reals}); known.exists() || is_exhausted())
    return known.exists() ? known : bits;
  const Instruction *operation =
      with_.meaning_of(bits).is == sense::floating ? with_.meaning_of(bits).operation : nullptr;
  const auto operand = [&](unsigned index) {
    return as_real(bits->operands[index], operation->getOperand(0)->getType()->getScalarType());
  };
  const auto convert = [&] {
    if (bits->kind == op::choice)
      return chosen(
          bits->operands[0], [&] { return as_real(bits->operands[1], type); },
          [&] { return as_real(bits->operands[2], type); }, 64);
    if (bits->is_constant() && decode(bits, type).isInteger() &&
        std::abs(decode(bits, type).convertToDouble()) < 0x1p30)
      return with_.terms.apply(with_.function({.name = "1.0", .range = {1, unbounded}}), {}) *
             static_cast<wide>(decode(bits, type).convertToDouble());
    const unsigned opcode = operation != nullptr ? operation->getOpcode() : 0;
    if (opcode == Instruction::FAdd || opcode == Instruction::FSub)
      return opcode == Instruction::FAdd ? operand(0) + operand(1) : operand(0) - operand(1);
    if (opcode == Instruction::FNeg || opcode == Instruction::FPExt || opcode == Instruction::FPTrunc)
      return opcode == Instruction::FNeg ? -operand(0) : operand(0);
    if (opcode == Instruction::FMul || (operation != nullptr && intrinsic_of(*operation) == llvm::Intrinsic::fma))
      return real_product(with_, operand(0), operand(1)) +
             (opcode == Instruction::FMul ? with_.terms.constant(0) : operand(2));
    if (opcode == Instruction::FDiv)
      return real_product(with_, operand(0), with_.terms.apply(with_.function({.name = "1 / {}"}), {operand(1)}));
    return with_.terms.apply(with_.function({.name = "the real {}"}, {type->getTypeID()}), {bits});
  };
  const term result = convert();
  return results_[{bits, as_reals}] = result;
}

term simplifier::rewrite_floating(term application) {
  const meaning &means = with_.meaning_of(application);
  const Instruction &operation = *means.operation;
  const llvm::Type *type = operation.getOperand(0)->getType()->getScalarType();
  term_list operands;
  for (const term each : application->operands)
    operands.push_back(type->isFloatingPointTy() ? wrapped(rewrite(each, bits_of(type)), word_range(bits_of(type)))
                                                 : rewrite(each, 0));
  const bool is_constant = llvm::all_of(operands, [](term each) { return each->is_constant(); });
  if (means.is == sense::sameness)
    return as_number(with_.takes_reals ? equal(as_real(operands[0], type), as_real(operands[1], type))
                                       : equal(operands[0], operands[1]));
  if (means.is == sense::comparison) {
    const llvm::CmpInst::Predicate relation = llvm::cast<llvm::FCmpInst>(operation).getPredicate();
    if (is_constant)
      return with_.terms.constant(
          llvm::FCmpInst::compare(decode(operands[0], type), decode(operands[1], type), relation) ? 1 : 0);
    if (fixed_.seeks_launch)
      return as_number(compared(relation, operands[0], operands[1], type));
    const term holds = with_.reals.apply(operation, operands) >= 1;
    const subterms parts(holds);
    if (const auto atoms = llvm::filter_to_vector(parts, [](term each) { return each->kind == op::apply; });
        !atoms.empty()) {
      term &lemma = memory_.lemmas.try_emplace(atoms.back(), with_.terms.truth(true)).first->second;
      const term exactly = compared(relation, operands[0], operands[1], type);
      lemma = lemma && select(holds, exactly, !exactly);
    }
    const auto is_number = [&](term each) { return each->is_constant() && !decode(each, type).isNaN(); };
    const bool includes_equal = (relation & llvm::CmpInst::FCMP_OEQ) != 0,
               has_number = llvm::any_of(operands, is_number);
    return as_number(has_number ? select(equal(operands[0], operands[1]), with_.terms.truth(includes_equal), holds)
                                : holds);
  }
  // Not every device divides exactly, but a counterexample may be for one that does.
  if (is_constant && !with_.takes_reals && (operation.getOpcode() != Instruction::FDiv || fixed_.contents))
    if (const std::optional<APFloat> result = computed(operation, operands);
        result && (fixed_.seeks_launch || (!result->isNaN() && !result->isDenormal())))
      return with_.terms.constant(result->bitcastToAPInt().getSExtValue());
  const term result = with_.terms.apply(static_cast<unsigned>(application->value), operands);
  if (const term lemma = choice_lemma(operation, result, type); lemma.exists())
    memory_.lemmas.try_emplace(result, lemma);
  return result;
}

} // namespace sheath::verify::contract
