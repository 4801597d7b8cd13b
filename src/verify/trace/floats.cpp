#include "verify/trace/floats.hpp"

#include "verify/trace/layout.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace sheath::verify {
namespace {

using llvm::Instruction;

constexpr double largest_exact = 0x1p62;
constexpr double infinity = HUGE_VAL;
constexpr unsigned deepest_span = 6;

unsigned width_of(const llvm::Type *type) { return type->getPrimitiveSizeInBits().getFixedValue(); }

double decode(term bits, const llvm::Type *type) { return real_from(bits->value, type).convertToDouble(); }

wide level_of(double value) { return 2 * static_cast<wide>(std::floor(value)) + (value != std::floor(value) ? 1 : 0); }

term floor_level(term level) { return quotient(level, 2) * 2; }
term ceiling_level(term level) { return quotient(level + 1, 2) * 2; }

/// The next number of a type in a direction, or the number itself if it is one already and `strictly` is not set.
double outward(double value, const llvm::Type *type, double direction, bool strictly) {
  if (type->isDoubleTy())
    return strictly ? std::nextafter(value, direction) : value;
  const auto near = static_cast<float>(value);
  const bool is_beyond = direction > 0 ? near > value : near < value;
  return is_beyond || (near == value && !strictly) ? near : std::nextafter(near, static_cast<float>(direction));
}

} // namespace

floats::kind floats::kind_of(const Instruction &operation) {
  if (operation.getOpcode() == Instruction::FDiv && operation.hasApproxFunc())
    return kind::other;
  llvm::StringRef name = operation.getOpcodeName();
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&operation)) {
    name = call->getCalledFunction()->getName();
    if (name.consume_front("llvm."))
      name = name.split('.').first;
    else if (operation.getType()->isFloatTy())
      name.consume_back("f");
  }
  return llvm::StringSwitch<kind>(name)
      .Case("fadd", kind::add)
      .Case("fsub", kind::subtract)
      .Case("fmul", kind::multiply)
      .Case("fdiv", kind::divide)
      .Cases({"fma", "fmuladd"}, kind::fused)
      .Case("fneg", kind::negate)
      .Case("fabs", kind::absolute)
      .Case("floor", kind::floor)
      .Case("ceil", kind::ceiling)
      .Case("trunc", kind::truncate)
      .Cases({"round", "rint", "nearbyint", "roundeven"}, kind::nearest)
      .Cases({"minnum", "minimumnum", "fmin"}, kind::least)
      .Cases({"maxnum", "maximumnum", "fmax"}, kind::greatest)
      .Case("fpext", kind::widen)
      .Case("fptrunc", kind::narrow)
      .Cases({"sitofp", "uitofp"}, kind::from_integer)
      .Default(kind::other);
}

floats::origin floats::origin_of(term bits, const llvm::Type *type) const {
  const origin found = bits->kind == op::apply ? origins_.lookup(static_cast<unsigned>(bits->value)) : origin{};
  return found.result_type == type ? found : origin{};
}

term floats::apply(const Instruction &operation, llvm::ArrayRef<term> operands) {
  const llvm::Type *result = operation.getType()->getScalarType();
  const llvm::Type *source = operation.getOperand(0)->getType()->getScalarType();
  if (const auto *test = llvm::dyn_cast<llvm::FCmpInst>(&operation))
    return as_number(compare(test->getPredicate(), operands[0], operands[1], source));
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
  const llvm::Intrinsic::ID called = call != nullptr ? call->getIntrinsicID() : llvm::Intrinsic::not_intrinsic;
  const bool is_signed =
      llvm::isa<llvm::FPToSIInst, llvm::SIToFPInst>(operation) || called == llvm::Intrinsic::fptosi_sat;
  const bool saturates = called == llvm::Intrinsic::fptosi_sat || called == llvm::Intrinsic::fptoui_sat;
  if (saturates || llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(operation))
    return to_integer(operands[0], source, interval::of_word(width_of(result), is_signed), saturates);

  const kind what = result->isFloatingPointTy() ? kind_of(operation) : kind::other;
  if (what == kind::other || source->isFloatingPointTy() == (what == kind::from_integer))
    return {};
  term_list arguments(operands);
  if (what == kind::from_integer)
    arguments[0] = at_.number(operands[0], width_of(source), is_signed);
  const auto *callee = llvm::dyn_cast<llvm::CallBase>(&operation);
  const std::string name = callee != nullptr ? callee->getCalledFunction()->getName().str() : operation.getOpcodeName();
  const term bits =
      at_.pure(name + '_' + std::to_string(source->getTypeID()) + '_' + std::to_string(result->getTypeID()), arguments,
               interval::of_signed(width_of(result)));
  origins_[static_cast<unsigned>(bits->value)] = {what, source, result};
  return bits;
}

term floats::derived_level(term bits, const llvm::Type *type) {
  const origin from = origin_of(bits, type);
  const auto operand = [&](unsigned index) { return level(bits->operands[index], from.operand_type); };
  const auto unknown = [&] { return at_.pure("level" + std::to_string(type->getTypeID()), {bits}, {}); };
  switch (from.what) {
  case kind::negate:
    return -operand(0);
  case kind::absolute:
    return maximum(operand(0), -operand(0));
  case kind::floor:
    return floor_level(operand(0));
  case kind::ceiling:
    return ceiling_level(operand(0));
  case kind::truncate:
    return choice(operand(0) >= 0, floor_level(operand(0)), ceiling_level(operand(0)));
  case kind::nearest:
    return floor_level(operand(0) + at_.pure("rounds_up" + to_string(bits->value), bits->operands, {0, 1}));
  case kind::least:
  case kind::greatest: {
    const term ordered = from.what == kind::least ? minimum(operand(0), operand(1)) : maximum(operand(0), operand(1));
    return choice(is_nan(bits->operands[0], type), operand(1),
                  choice(is_nan(bits->operands[1], type), operand(0), ordered));
  }
  case kind::widen:
    return operand(0);
  case kind::from_integer: {
    // Beyond the integers that are exact, rounding still keeps a number beyond them.
    const term value = bits->operands[0];
    const wide exact = power_of_two(llvm::APFloat::semanticsPrecision(type->getFltSemantics()));
    const term excess = at_.pure("rounded" + to_string(bits->value), {value}, {0, unbounded}) + exact;
    return choice(value <= exact, choice(value >= -exact, value, -excess), excess) * 2;
  }
  default:
    at_.launch.reals[bits] = {unknown(), is_nan(bits, type), type};
    return unknown();
  }
}

term floats::level(term bits, const llvm::Type *type) {
  if (const term known = levels_.lookup({bits, type}); known.exists())
    return known;
  term result;
  if (bits->is_constant() && std::abs(decode(bits, type)) < largest_exact)
    result = at_.launch.terms.constant(level_of(decode(bits, type)));
  else if (bits->kind == op::choice)
    result = choice(bits->operands[0], level(bits->operands[1], type), level(bits->operands[2], type));
  else
    result = derived_level(bits, type);
  return levels_[{bits, type}] = result;
}

term floats::is_nan(term bits, const llvm::Type *type) {
  if (const term known = nans_.lookup({bits, type}); known.exists())
    return known;
  const origin from = origin_of(bits, type);
  const auto operand = [&](unsigned index) { return is_nan(bits->operands[index], from.operand_type); };
  term result;
  if (bits->is_constant() || from.what == kind::from_integer)
    result = at_.launch.terms.truth(bits->is_constant() && std::isnan(decode(bits, type)));
  else if (bits->kind == op::choice)
    result = select(bits->operands[0], is_nan(bits->operands[1], type), is_nan(bits->operands[2], type));
  else if (from.what == kind::least || from.what == kind::greatest)
    result = operand(0) && operand(1);
  else if (from.what >= kind::negate)
    result = operand(0);
  else
    result = at_.pure("isnan" + std::to_string(type->getTypeID()), {bits}, {0, 1}) >= 1;
  return nans_[{bits, type}] = result;
}

term floats::compare(llvm::CmpInst::Predicate relation, term a, term b, const llvm::Type *type) {
  const term left = level(a, type), right = level(b, type);
  // Two numbers between the same integers may be in any order.
  const term order = at_.pure("order" + std::to_string(type->getTypeID()), {a, b}, {-1, 1});
  const term is_tied =
      a == b ? at_.launch.terms.truth(false) : equal(left, right) && modulo(left, 2) >= 1 && modulo(right, 2) >= 1;
  const term is_less = left < right || (is_tied && order <= -1);
  const term is_greater = right < left || (is_tied && order >= 1);
  const term is_ordered = !is_nan(a, type) && !is_nan(b, type);
  // The predicate's bits say whether it holds for equal, greater, less and unordered operands.
  const bool if_unordered = (relation & llvm::CmpInst::FCMP_UNO) != 0;
  const unsigned outcomes = (if_unordered ? ~relation : relation) & llvm::CmpInst::FCMP_ORD;
  term holds = is_ordered;
  if ((outcomes & llvm::CmpInst::FCMP_OLT) == 0)
    holds = holds && !is_less;
  if ((outcomes & llvm::CmpInst::FCMP_OGT) == 0)
    holds = holds && !is_greater;
  if ((outcomes & llvm::CmpInst::FCMP_OEQ) == 0)
    holds = holds && (outcomes == llvm::CmpInst::FCMP_OLT
                          ? is_less
                          : (outcomes == llvm::CmpInst::FCMP_OGT ? is_greater : is_less || is_greater));
  return if_unordered ? !holds : holds;
}

floats::span floats::derived_span(term bits, const llvm::Type *type, unsigned depth) {
  const span anything{-infinity, infinity, true};
  const origin from = origin_of(bits, type);
  if (from.what == kind::other || from.what == kind::from_integer || depth > deepest_span)
    return anything;
  const auto operand = [&](unsigned index) { return span_of(bits->operands[index], from.operand_type, depth + 1); };
  const span a = operand(0);
  // Rounding to nearest is monotonic, so the ends of a sum or a product are those of its operands' ends.
  const auto corners = [&](span left, span right, auto operation, bool is_exact) {
    if (!std::isfinite(left.low + left.high + right.low + right.high))
      return anything;
    const auto [low, high] = std::minmax({operation(left.low, right.low), operation(left.low, right.high),
                                          operation(left.high, right.low), operation(left.high, right.high)});
    const auto rounded = [&](double end, double direction) {
      if (is_exact)
        return type->isDoubleTy() ? end : static_cast<float>(end);
      return end == 0 && low >= 0 && direction < 0
                 ? end
                 : outward(end + std::copysign(end * 0x1p-21, direction), type, direction, true);
    };
    return span{rounded(low, -infinity), rounded(high, infinity), left.may_be_nan || right.may_be_nan};
  };
  switch (from.what) {
  case kind::add:
    return corners(a, operand(1), std::plus(), true);
  case kind::subtract:
    return corners(a, operand(1), std::minus(), true);
  case kind::multiply:
    return corners(a, operand(1), std::multiplies(), true);
  case kind::divide: {
    const span b = operand(1);
    return b.low > 0 || b.high < 0 ? corners(a, b, std::divides(), false) : anything;
  }
  case kind::fused:
    return corners(corners(a, operand(1), std::multiplies(), false), operand(2), std::plus(), false);
  case kind::narrow:
    return corners(a, {0, 0, false}, std::plus(), true);
  case kind::negate:
    return {-a.high, -a.low, a.may_be_nan};
  case kind::absolute:
    return {0, std::max(-a.low, a.high), a.may_be_nan};
  case kind::widen:
    return a;
  case kind::least:
  case kind::greatest: {
    const span b = operand(1);
    const auto pick = [&](double x, double y) { return from.what == kind::least ? std::min(x, y) : std::max(x, y); };
    span result{pick(a.low, b.low), pick(a.high, b.high), a.may_be_nan && b.may_be_nan};
    for (const auto &[one, other] : {std::pair(a, b), std::pair(b, a)})
      if (one.may_be_nan)
        result = {std::min(result.low, other.low), std::max(result.high, other.high), result.may_be_nan};
    return result;
  }
  default:
    return {from.what == kind::ceiling ? std::ceil(a.low) : std::floor(a.low),
            from.what == kind::floor ? std::floor(a.high) : std::ceil(a.high), a.may_be_nan};
  }
}

floats::span floats::span_of(term bits, const llvm::Type *type, unsigned depth) {
  if (!type->isFloatTy() && !type->isDoubleTy())
    return {-infinity, infinity, true};
  if (bits->is_constant() && !std::isnan(decode(bits, type)))
    return {decode(bits, type), decode(bits, type), false};
  span result = derived_span(bits, type, depth);
  if (bits->kind == op::choice && depth <= deepest_span) {
    const span a = span_of(bits->operands[1], type, depth + 1), b = span_of(bits->operands[2], type, depth + 1);
    result = {std::min(a.low, b.low), std::max(a.high, b.high), a.may_be_nan || b.may_be_nan};
  }
  const interval levels = at_.known().range(level(bits, type));
  const auto end = [&](wide level, double inward) {
    const auto integer = static_cast<double>(floor_divide(inward > 0 ? level : level + 1, 2));
    return level % 2 != 0 ? outward(integer, type, inward, true) : outward(integer, type, -inward, false);
  };
  if (magnitude(levels.low) < power_of_two(53))
    result.low = std::max(result.low, end(levels.low, infinity));
  if (magnitude(levels.high) < power_of_two(53))
    result.high = std::min(result.high, end(levels.high, -infinity));
  result.may_be_nan = result.may_be_nan && !at_.known().proves(!is_nan(bits, type));
  return result;
}

term floats::to_integer(term bits, const llvm::Type *type, interval range, bool saturates) {
  term_store &terms = at_.launch.terms;
  const term own = level(bits, type);
  const span values = span_of(bits, type, 0);
  term_list claims{values.may_be_nan ? terms.truth(true) : !is_nan(bits, type)};
  if (std::abs(values.low) < largest_exact)
    claims.push_back(implies(!is_nan(bits, type) || terms.truth(!values.may_be_nan), own >= level_of(values.low)));
  if (std::abs(values.high) < largest_exact)
    claims.push_back(implies(!is_nan(bits, type) || terms.truth(!values.may_be_nan), own <= level_of(values.high)));
  llvm::erase_if(claims, [&](term claim) { return at_.known().proves(claim); });
  at_.establish(conjoin(terms, claims));

  const term downward = quotient(own, 2);
  const term whole = at_.known().is_at_least(own, 0) ? downward : choice(own >= 0, downward, quotient(own + 1, 2));
  const term is_defined = !is_nan(bits, type) && within(whole, range);
  if (at_.known().proves(is_defined))
    return whole;
  if (!saturates)
    return choice(is_defined, whole, at_.pure("undefined_conversion", {bits}, range));
  return choice(is_nan(bits, type), terms.constant(0),
                minimum(maximum(whole, terms.constant(range.low)), terms.constant(range.high)));
}

} // namespace sheath::verify
