// Arithmetic on scalars.
#include "verify/run/code.hpp"

#include <llvm/ADT/APSInt.h>

#include <bit>
#include <cmath>

namespace sheath::verify::run {
namespace {

using llvm::APFloat;
using llvm::APInt;
using llvm::Instruction;
using outcome = std::optional<std::uint64_t>; ///< empty where it is undefined

double real_of(std::uint64_t bits, scalar_type type) {
  if (type.what == scalar_type::kind::half)
    return APFloat(APFloat::IEEEhalf(), APInt(16, bits)).convertToDouble();
  return type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::uint64_t bits_of(double real, scalar_type type) {
  if (type.what == scalar_type::kind::half) {
    APFloat narrow(real);
    bool is_inexact = false;
    narrow.convert(APFloat::IEEEhalf(), APFloat::rmNearestTiesToEven, &is_inexact);
    return narrow.bitcastToAPInt().getZExtValue();
  }
  return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(real)) : std::bit_cast<std::uint64_t>(real);
}

outcome real_binary(unsigned opcode, scalar_type type, double a, double b) {
  switch (opcode) {
  case Instruction::FAdd:
    return bits_of(a + b, type);
  case Instruction::FSub:
    return bits_of(a - b, type);
  case Instruction::FMul:
    return bits_of(a * b, type);
  case Instruction::FDiv:
    return bits_of(a / b, type);
  case Instruction::FRem:
    return bits_of(std::fmod(a, b), type);
  case Instruction::FNeg:
    return bits_of(-a, type);
  default:
    return std::nullopt;
  }
}

outcome binary(unsigned opcode, scalar_type type, std::uint64_t a, std::uint64_t b) {
  const std::int64_t signed_a = llvm::SignExtend64(a, type.bits);
  const std::int64_t signed_b = llvm::SignExtend64(b, type.bits);
  const bool can_divide = signed_b != 0 && (signed_b != -1 || signed_a != llvm::minIntN(type.bits));
  switch (opcode) {
  case Instruction::Add:
    return a + b;
  case Instruction::Sub:
    return a - b;
  case Instruction::Mul:
    return a * b;
  case Instruction::And:
    return a & b;
  case Instruction::Or:
    return a | b;
  case Instruction::Xor:
    return a ^ b;
  case Instruction::UDiv:
    return b != 0 ? outcome(a / b) : std::nullopt;
  case Instruction::URem:
    return b != 0 ? outcome(a % b) : std::nullopt;
  case Instruction::SDiv:
    return can_divide ? outcome(signed_a / signed_b) : std::nullopt;
  case Instruction::SRem:
    return can_divide ? outcome(signed_a % signed_b) : std::nullopt;
  case Instruction::Shl:
    return b < type.bits ? outcome(a << b) : std::nullopt;
  case Instruction::LShr:
    return b < type.bits ? outcome(a >> b) : std::nullopt;
  case Instruction::AShr:
    return b < type.bits ? outcome(signed_a >> b) : std::nullopt;
  default:
    return real_binary(opcode, type, real_of(a, type), real_of(b, type));
  }
}

outcome to_integer(double real, unsigned bits, bool is_signed, bool saturates) {
  llvm::APSInt result(bits, !is_signed);
  bool is_exact = false;
  const bool fits = APFloat(real).convertToInteger(result, APFloat::rmTowardZero, &is_exact) != APFloat::opInvalidOp;
  return fits || saturates ? outcome(result.getZExtValue()) : std::nullopt;
}

template <typename integer>
std::uint64_t to_real(integer number, scalar_type type) {
  return bits_of(type.bits == 32 ? static_cast<float>(number) : static_cast<double>(number), type); // rounds once
}

outcome cast(const operation &step, std::uint64_t a) {
  switch (step.detail) {
  case Instruction::SExt:
    return llvm::SignExtend64(a, step.operand_type.bits);
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return bits_of(real_of(a, step.operand_type), step.type);
  case Instruction::FPToSI:
    return to_integer(real_of(a, step.operand_type), step.type.bits, true, false);
  case Instruction::FPToUI:
    return to_integer(real_of(a, step.operand_type), step.type.bits, false, false);
  case Instruction::SIToFP:
    return to_real(llvm::SignExtend64(a, step.operand_type.bits), step.type);
  case Instruction::UIToFP:
    return to_real(a, step.type);
  default:
    return a;
  }
}

bool compare(const operation &step, std::uint64_t a, std::uint64_t b) {
  const auto relation = static_cast<llvm::CmpInst::Predicate>(step.detail);
  const scalar_type type = step.operand_type;
  if (llvm::CmpInst::isIntPredicate(relation))
    return llvm::ICmpInst::compare(APInt(type.bits, a), APInt(type.bits, b), relation);
  // A floating-point predicate has a bit for each of equal, greater, less and unordered.
  const double x = real_of(a, type);
  const double y = real_of(b, type);
  return (relation & (x == y ? 1 : x > y ? 2 : x < y ? 4 : 8)) != 0;
}

outcome real_intrinsic(const operation &step, double a, double b, double c) {
  namespace id = llvm::Intrinsic;
  switch (step.detail) {
  case id::fabs:
    return bits_of(std::fabs(a), step.type);
  case id::floor:
    return bits_of(std::floor(a), step.type);
  case id::ceil:
    return bits_of(std::ceil(a), step.type);
  case id::trunc:
    return bits_of(std::trunc(a), step.type);
  case id::round:
    return bits_of(std::round(a), step.type);
  case id::rint:
  case id::nearbyint:
  case id::roundeven:
    return bits_of(std::rint(a), step.type);
  case id::sqrt:
    return bits_of(std::sqrt(a), step.type);
  case id::copysign:
    return bits_of(std::copysign(a, b), step.type);
  case id::minnum:
    return bits_of(std::fmin(a, b), step.type);
  case id::maxnum:
    return bits_of(std::fmax(a, b), step.type);
  case id::fma:
    return bits_of(step.type.bits == 32 ? std::fmaf(a, b, c) : std::fma(a, b, c), step.type);
  case id::fptosi_sat:
    return to_integer(a, step.type.bits, true, true);
  case id::fptoui_sat:
    return to_integer(a, step.type.bits, false, true);
  default:
    return std::nullopt;
  }
}

std::optional<APInt> integer_intrinsic(unsigned which, const APInt &a, const APInt &b, const APInt &c) {
  namespace id = llvm::Intrinsic;
  switch (which) {
  case id::smin:
    return llvm::APIntOps::smin(a, b);
  case id::smax:
    return llvm::APIntOps::smax(a, b);
  case id::umin:
    return llvm::APIntOps::umin(a, b);
  case id::umax:
    return llvm::APIntOps::umax(a, b);
  case id::abs:
    return a.abs();
  case id::ctlz:
    return APInt(64, a.countl_zero());
  case id::cttz:
    return APInt(64, a.countr_zero());
  case id::ctpop:
    return APInt(64, a.popcount());
  case id::bitreverse:
    return a.reverseBits();
  case id::bswap:
    return a.byteSwap();
  case id::fshl:
    return llvm::APIntOps::fshl(a, b, c);
  case id::fshr:
    return llvm::APIntOps::fshr(a, b, c);
  case id::sadd_sat:
    return a.sadd_sat(b);
  case id::uadd_sat:
    return a.uadd_sat(b);
  case id::ssub_sat:
    return a.ssub_sat(b);
  case id::usub_sat:
    return a.usub_sat(b);
  case id::expect:
    return a;
  default:
    return std::nullopt;
  }
}

outcome intrinsic(const operation &step, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const scalar_type type = step.operand_type;
  if (type.what == scalar_type::kind::real || type.what == scalar_type::kind::half)
    return real_intrinsic(step, real_of(a, type), real_of(b, type), real_of(c, type));
  const auto wide = [&](std::uint64_t bits) { return APInt(type.bits, bits, false, true); };
  const std::optional<APInt> result = integer_intrinsic(step.detail, wide(a), wide(b), wide(c));
  return result ? outcome(result->getZExtValue()) : std::nullopt;
}

template <double (*function)(double)>
double unary(double a, double /*b*/) {
  return function(a);
}

// clang-format off
constexpr std::pair<llvm::StringRef, double (*)(double, double)> maths[] = {
    {"acos", unary<std::acos>}, {"asin", unary<std::asin>}, {"atan", unary<std::atan>}, {"atan2", std::atan2},
    {"cbrt", unary<std::cbrt>}, {"ceil", unary<std::ceil>}, {"cos", unary<std::cos>}, {"erf", unary<std::erf>},
    {"exp", unary<std::exp>}, {"exp2", unary<std::exp2>}, {"fabs", unary<std::fabs>}, {"floor", unary<std::floor>},
    {"fmax", std::fmax}, {"fmin", std::fmin}, {"fmod", std::fmod}, {"hypot", std::hypot}, {"log", unary<std::log>},
    {"log10", unary<std::log10>}, {"log2", unary<std::log2>}, {"pow", std::pow}, {"powr", std::pow},
    {"round", unary<std::round>}, {"sin", unary<std::sin>}, {"sqrt", unary<std::sqrt>}, {"tan", unary<std::tan>},
    {"tanh", unary<std::tanh>}, {"trunc", unary<std::trunc>},
    {"rsqrt", [](double a, double) { return 1 / std::sqrt(a); }},
    {"divide", [](double a, double b) { return a / b; }},
    {"fdivide", [](double a, double b) { return a / b; }},
};
// clang-format on

outcome bits_computed(const operation &step, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  switch (step.what) {
  case action::binary:
    return binary(step.detail, step.type, a, b);
  case action::cast:
    return cast(step, a);
  case action::compare:
    return compare(step, a, b);
  case action::intrinsic:
    return intrinsic(step, a, b, c);
  case action::maths:
    return bits_of(maths[step.detail].second(real_of(a, step.type), real_of(b, step.type)), step.type);
  default:
    return a + llvm::SignExtend64(b, step.operand_type.bits) * static_cast<std::uint64_t>(step.immediate);
  }
}

} // namespace

value compute(const operation &step, const value &a, const value &b, const value &c) {
  if (step.what == action::select)
    return a.is_unknown ? a : a.bits != 0 ? b : c;
  if (a.is_unknown || b.is_unknown || c.is_unknown || step.type.bits == 0 || step.operand_type.bits == 0)
    return {.is_unknown = true};
  const outcome bits = bits_computed(step, a.bits, b.bits, c.bits);
  if (!bits)
    return {.is_unknown = true};
  value result{*bits & llvm::maxUIntN(step.type.bits)};
  if (step.type.what == scalar_type::kind::pointer)
    result.object = step.what == action::offset ? a.object : object_at(result.bits);
  result.may_be_unset = a.may_be_unset || b.may_be_unset;
  return result;
}

bool is_undefined(const operation &step, const value &a, const value &b) {
  if (step.type.what != scalar_type::kind::integer || step.type.bits == 0 || b.is_unknown)
    return false;
  if (step.what == action::intrinsic)
    return !a.is_unknown && llvm::SignExtend64(a.bits, step.type.bits) == llvm::minIntN(step.type.bits);
  if (step.what != action::binary)
    return false;
  if (!binary(step.detail, step.type, a.is_unknown ? 0 : a.bits, b.bits))
    return true;
  const __int128 x = llvm::SignExtend64(a.bits, step.type.bits), y = llvm::SignExtend64(b.bits, step.type.bits);
  const __int128 exact = step.detail == Instruction::Add   ? x + y
                         : step.detail == Instruction::Sub ? x - y
                         : step.detail == Instruction::Mul ? x * y
                                                           : 0;
  return !a.is_unknown && (exact < llvm::minIntN(step.type.bits) || exact > llvm::maxIntN(step.type.bits));
}

value changed(const operation &step, const value &old, const value &operand) {
  using llvm::AtomicRMWInst;
  const auto by = [&](action what, unsigned detail) {
    return compute({.what = what, .type = step.type, .operand_type = step.type, .detail = detail}, old, operand, {});
  };
  const bool is_unknown = old.is_unknown || operand.is_unknown;
  switch (step.detail) {
  case AtomicRMWInst::Xchg:
    return operand;
  case AtomicRMWInst::Add:
    return by(action::binary, Instruction::Add);
  case AtomicRMWInst::Sub:
    return by(action::binary, Instruction::Sub);
  case AtomicRMWInst::And:
    return by(action::binary, Instruction::And);
  case AtomicRMWInst::Or:
    return by(action::binary, Instruction::Or);
  case AtomicRMWInst::Xor:
    return by(action::binary, Instruction::Xor);
  case AtomicRMWInst::FAdd:
    return by(action::binary, Instruction::FAdd);
  case AtomicRMWInst::FSub:
    return by(action::binary, Instruction::FSub);
  case AtomicRMWInst::Min:
    return by(action::intrinsic, llvm::Intrinsic::smin);
  case AtomicRMWInst::Max:
    return by(action::intrinsic, llvm::Intrinsic::smax);
  case AtomicRMWInst::UMin:
    return by(action::intrinsic, llvm::Intrinsic::umin);
  case AtomicRMWInst::UMax:
    return by(action::intrinsic, llvm::Intrinsic::umax);
  case AtomicRMWInst::FMin:
    return by(action::intrinsic, llvm::Intrinsic::minnum);
  case AtomicRMWInst::FMax:
    return by(action::intrinsic, llvm::Intrinsic::maxnum);
  case AtomicRMWInst::UIncWrap:
    return {old.bits >= operand.bits ? 0 : old.bits + 1, 0, is_unknown};
  case AtomicRMWInst::UDecWrap:
    return {old.bits == 0 || old.bits > operand.bits ? operand.bits : old.bits - 1, 0, is_unknown};
  default:
    return {.is_unknown = true};
  }
}

std::optional<std::uint32_t> maths_function(llvm::StringRef name) {
  for (const llvm::StringRef prefix : {"llvm.", "native_", "half_", "fast_"})
    name.consume_front(prefix);
  name = name.split('.').first;
  const auto *row = llvm::find_if(maths, [&](const auto &each) {
    return name.starts_with(each.first) && (name == each.first || name.drop_front(each.first.size()) == "f");
  });
  return row == std::end(maths) ? std::nullopt : std::optional<std::uint32_t>(row - maths);
}

} // namespace sheath::verify::run
