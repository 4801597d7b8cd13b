// Integer, common, relational and mathematical functions, on scalars and vectors alike.
#include "frontend/opencl/lower.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::frontend::opencl {
namespace {

namespace id = llvm::Intrinsic;
using llvm::CmpInst;

/// Pure functions whose values a proof does not look into. `native_` and `half_` forms are too.
constexpr llvm::StringRef maths =
    "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil copysign cos cosh cospi cross "
    "degrees "
    "distance dot erf erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmod "
    "fract "
    "frexp hypot ilogb isnormal ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad_sat maxmag minmag mix "
    "modf nan nextafter normalize pow pown powr radians remainder remquo rint rootn round rsqrt shuffle shuffle2 sign "
    "signbit sin sincos sinh sinpi smoothstep sqrt step tan tanh tanpi tgamma trunc";

/// An argument as the result's type: a scalar stands for a vector of its copies.
llvm::Value *operand(call_site &site, unsigned index) {
  llvm::Value *value = site.argument(index);
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(site.type());
  return vector == nullptr || value->getType()->isVectorTy() ? value
                                                             : site.CreateVectorSplat(vector->getNumElements(), value);
}

llvm::Value *extreme(call_site &site, bool is_max, llvm::Value *a, llvm::Value *b) {
  if (site.type()->isFPOrFPVectorTy())
    return site.intrinsic(is_max ? id::maxnum : id::minnum, {a, b});
  if (is_signed(site))
    return site.intrinsic(is_max ? id::smax : id::smin, {a, b});
  return site.intrinsic(is_max ? id::umax : id::umin, {a, b});
}

template <bool is_max>
llvm::Value *extreme(call_site &site) {
  return extreme(site, is_max, site.argument(0), operand(site, 1));
}

llvm::Value *clamp(call_site &site) {
  llvm::Value *raised = extreme<true>(site);
  return extreme(site, false, raised, operand(site, 2));
}

template <id::ID with_sign, id::ID without>
llvm::Value *by_sign(call_site &site) {
  return site.intrinsic(is_signed(site) ? with_sign : without, site.arguments());
}

/// For an intrinsic with a flag that would leave one case undefined.
template <id::ID which>
llvm::Value *total(call_site &site) {
  return site.intrinsic(which, {site.argument(0), site.getFalse()});
}

/// What an operand of more than 24 bits gives is the device's choice.
llvm::Value *product24(call_site &site) {
  llvm::Value *a = site.argument(0);
  llvm::Value *b = site.argument(1);
  const auto fits = [&](llvm::Value *value) {
    const auto bound = [&](int number) { return llvm::ConstantInt::getSigned(site.type(), number); };
    if (!is_signed(site))
      return site.CreateICmpULT(value, bound(1 << 24));
    llvm::Value *is_low_enough = site.CreateICmpSLT(value, bound(1 << 23));
    return site.CreateAnd(is_low_enough, site.CreateICmpSGE(value, bound(-(1 << 23))));
  };
  llvm::Value *a_fits = fits(a);
  llvm::Value *both_fit = site.CreateAnd(a_fits, fits(b));
  llvm::Value *product = site.CreateMul(a, b);
  return site.CreateSelect(both_fit, product, ir::call(site, ir::opaque::pure, "mul24", site.type(), {a, b}));
}

llvm::Value *high_product(call_site &site) {
  return site.high_product(site.argument(0), site.argument(1), is_signed(site));
}

template <lowering product>
llvm::Value *then_add(call_site &site) {
  return site.CreateAdd(product(site), site.argument(2));
}

template <unsigned round>
llvm::Value *average(call_site &site) {
  return site.average(site.argument(0), site.argument(1), is_signed(site), round);
}

llvm::Value *upsample(call_site &site) {
  llvm::Value *high =
      site.CreateShl(site.CreateZExt(site.argument(0), site.type()), site.type()->getScalarSizeInBits() / 2);
  return site.CreateOr(high, site.CreateZExt(site.argument(1), site.type()));
}

/// Truth is 1 in a scalar and -1 in a vector.
llvm::Value *answer(call_site &site, llvm::Value *holds) {
  return site.CreateIntCast(holds, site.type(), site.type()->isVectorTy());
}

template <CmpInst::Predicate relation>
llvm::Value *compare(call_site &site) {
  return answer(site, site.CreateFCmp(relation, site.argument(0), site.arguments().back()));
}

template <CmpInst::Predicate relation>
llvm::Value *against_infinity(call_site &site) {
  llvm::Value *size = site.intrinsic(id::fabs, site.argument(0));
  return answer(site, site.CreateFCmp(relation, size, llvm::ConstantFP::getInfinity(size->getType())));
}

template <llvm::Instruction::BinaryOps join>
llvm::Value *top_bits(call_site &site) {
  llvm::Value *tops = site.CreateIsNeg(site.argument(0));
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(tops->getType());
  if (vector == nullptr)
    return site.truth(tops);
  llvm::Value *joined = site.CreateExtractElement(tops, std::uint64_t{0});
  for (unsigned index = 1; index < vector->getNumElements(); ++index)
    joined = site.CreateBinOp(join, joined, site.CreateExtractElement(tops, index));
  return site.truth(joined);
}

llvm::Value *select(call_site &site) {
  llvm::Value *choice = site.argument(2);
  return site.CreateSelect(site.type()->isVectorTy() ? site.CreateIsNeg(choice) : site.CreateIsNotNull(choice),
                           site.argument(1), site.argument(0));
}

llvm::Value *bit_select(call_site &site) {
  if (!site.type()->isIntOrIntVectorTy())
    return site.opaque(ir::opaque::pure);
  llvm::Value *changed = site.CreateAnd(site.CreateXor(site.argument(0), site.argument(1)), site.argument(2));
  return site.CreateXor(site.argument(0), changed);
}

// clang-format off
constexpr lowering_row functions[] = {
    {"min", extreme<false>}, {"max", extreme<true>}, {"fmin", extreme<false>}, {"fmax", extreme<true>},
    {"clamp", clamp},
    {"abs", [](call_site &s) { return is_signed(s) ? total<id::abs>(s) : s.argument(0); }},
    {"abs_diff", [](call_site &s) { return s.distance(s.argument(0), s.argument(1), is_signed(s)); }},
    {"add_sat", by_sign<id::sadd_sat, id::uadd_sat>}, {"sub_sat", by_sign<id::ssub_sat, id::usub_sat>},
    {"hadd", average<0>}, {"rhadd", average<1>},
    {"clz", total<id::ctlz>}, {"ctz", total<id::cttz>}, {"popcount", by_sign<id::ctpop, id::ctpop>},
    {"mul24", product24}, {"mad24", then_add<product24>}, {"mul_hi", high_product}, {"mad_hi", then_add<high_product>},
    {"rotate", [](call_site &s) { return s.intrinsic(id::fshl, {s.argument(0), s.argument(0), s.argument(1)}); }},
    {"upsample", upsample},
    {"isequal", compare<CmpInst::FCMP_OEQ>}, {"isnotequal", compare<CmpInst::FCMP_UNE>},
    {"isgreater", compare<CmpInst::FCMP_OGT>}, {"isgreaterequal", compare<CmpInst::FCMP_OGE>},
    {"isless", compare<CmpInst::FCMP_OLT>}, {"islessequal", compare<CmpInst::FCMP_OLE>},
    {"islessgreater", compare<CmpInst::FCMP_ONE>}, {"isordered", compare<CmpInst::FCMP_ORD>},
    {"isunordered", compare<CmpInst::FCMP_UNO>}, {"isnan", compare<CmpInst::FCMP_UNO>},
    {"isinf", against_infinity<CmpInst::FCMP_OEQ>}, {"isfinite", against_infinity<CmpInst::FCMP_ONE>},
    {"any", top_bits<llvm::Instruction::Or>}, {"all", top_bits<llvm::Instruction::And>},
    {"select", select}, {"bitselect", bit_select},
};
// clang-format on

llvm::Value *saturate(call_site &site, bool to_signed) {
  llvm::Value *value = site.argument(0);
  const unsigned to = site.type()->getScalarSizeInBits();
  const unsigned from = value->getType()->getScalarSizeInBits();
  const auto bound = [&](const llvm::APInt &number) { return llvm::ConstantInt::get(value->getType(), number); };
  if (is_signed(site) && !to_signed)
    value = site.intrinsic(id::smax, {value, bound(llvm::APInt::getZero(from))});
  else if (is_signed(site) && to < from)
    value = site.intrinsic(id::smax, {value, bound(llvm::APInt::getSignedMinValue(to).sext(from))});
  if (const unsigned magnitude = to - to_signed; magnitude < from - is_signed(site))
    value = site.intrinsic(is_signed(site) ? id::smin : id::umin,
                           {value, bound(llvm::APInt::getLowBitsSet(from, magnitude))});
  return value;
}

/// `convert_` + `TYPE[_sat][_ROUNDING]`.
llvm::Value *convert(call_site &site, llvm::StringRef name) {
  llvm::Value *value = site.argument(0);
  const bool to_signed = !name.starts_with("u");
  const bool saturates = name.contains("_sat");
  const llvm::StringRef rounding = name.contains("_rt") ? name.take_back(3) : "";
  const bool from_real = value->getType()->isFPOrFPVectorTy();
  if (site.type()->isFPOrFPVectorTy()) {
    if (!rounding.empty() && rounding != "rte")
      return site.opaque(ir::opaque::pure);
    if (from_real)
      return site.CreateFPCast(value, site.type());
    return is_signed(site) ? site.CreateSIToFP(value, site.type()) : site.CreateUIToFP(value, site.type());
  }
  if (!from_real)
    return site.CreateIntCast(saturates ? saturate(site, to_signed) : value, site.type(), is_signed(site));
  if (saturates)
    return site.to_integer(value, rounding, to_signed);
  value = site.rounded(value, rounding);
  return to_signed ? site.CreateFPToSI(value, site.type()) : site.CreateFPToUI(value, site.type());
}

} // namespace

llvm::Value *lower_arithmetic(call_site &site) {
  llvm::StringRef name = site.name;
  if (name.consume_front("convert_"))
    return convert(site, name);
  if (name.starts_with("native_") || name.starts_with("half_") || llvm::is_contained(llvm::split(maths, ' '), name))
    return lower_maths(site, name);
  return lower_by(functions, name, site);
}

} // namespace sheath::frontend::opencl
