// The functions of NVIDIA's libdevice. Those on integers have their exact meaning, since indices are computed with them.
#include "frontend/cuda/lower.hpp"

namespace sheath::frontend::cuda {
namespace {

namespace id = llvm::Intrinsic;

template <id::ID which>
llvm::Value *same(call_site &site) {
  return site.CreateIntCast(site.intrinsic(which, site.arguments()), site.type(), false);
}

/// For an intrinsic with a flag that would leave one case undefined.
template <id::ID which>
llvm::Value *total(call_site &site) {
  return site.CreateIntCast(site.intrinsic(which, {site.argument(0), site.getFalse()}), site.type(), false);
}

llvm::Value *first_set(call_site &site) {
  llvm::Value *place = site.CreateAdd(total<id::cttz>(site), site.getInt32(1));
  return site.CreateSelect(site.CreateIsNull(site.argument(0)), site.getInt32(0), place);
}

template <bool is_signed>
llvm::Value *product24(call_site &site) {
  llvm::Value *left = site.low24(site.argument(0), is_signed);
  return site.CreateMul(left, site.low24(site.argument(1), is_signed));
}

template <bool is_signed>
llvm::Value *high_product(call_site &site) {
  return site.high_product(site.argument(0), site.argument(1), is_signed);
}

template <bool is_signed, unsigned round>
llvm::Value *average(call_site &site) {
  return site.average(site.argument(0), site.argument(1), is_signed, round);
}

template <bool is_signed>
llvm::Value *add_distance(call_site &site) {
  return site.CreateAdd(site.distance(site.argument(0), site.argument(1), is_signed), site.argument(2));
}

template <llvm::Instruction::BinaryOps operation>
llvm::Value *arithmetic(call_site &site) {
  return site.CreateBinOp(operation, site.argument(0), site.argument(1));
}

llvm::Value *is_nan(call_site &site) { return site.truth(site.CreateFCmpUNO(site.argument(0), site.argument(0))); }

template <llvm::CmpInst::Predicate relation>
llvm::Value *against_infinity(call_site &site) {
  llvm::Value *size = site.intrinsic(id::fabs, site.argument(0));
  return site.truth(site.CreateFCmp(relation, size, llvm::ConstantFP::getInfinity(size->getType())));
}

llvm::Value *saturate(call_site &site) {
  llvm::Value *raised = site.intrinsic(id::maxnum, {site.argument(0), llvm::ConstantFP::get(site.type(), 0.0)});
  return site.intrinsic(id::minnum, {raised, llvm::ConstantFP::get(site.type(), 1.0)});
}

llvm::Value *round_to_even(call_site &site) { return site.to_integer(site.argument(0), "rn", true); }
llvm::Value *round_away(call_site &site) {
  return site.to_integer(site.intrinsic(id::round, site.argument(0)), "", true);
}

// clang-format off
constexpr lowering_row functions[] = {
    {"min", same<id::smin>}, {"llmin", same<id::smin>}, {"umin", same<id::umin>}, {"ullmin", same<id::umin>},
    {"max", same<id::smax>}, {"llmax", same<id::smax>}, {"umax", same<id::umax>}, {"ullmax", same<id::umax>},
    {"abs", total<id::abs>}, {"llabs", total<id::abs>},
    {"clz", total<id::ctlz>}, {"clzll", total<id::ctlz>},
    {"ffs", first_set}, {"ffsll", first_set},
    {"popc", same<id::ctpop>}, {"popcll", same<id::ctpop>},
    {"brev", same<id::bitreverse>}, {"brevll", same<id::bitreverse>},
    {"mul24", product24<true>}, {"umul24", product24<false>},
    {"mulhi", high_product<true>}, {"mul64hi", high_product<true>},
    {"umulhi", high_product<false>}, {"umul64hi", high_product<false>},
    {"hadd", average<true, 0>}, {"rhadd", average<true, 1>}, {"uhadd", average<false, 0>}, {"urhadd", average<false, 1>},
    {"sad", add_distance<true>}, {"usad", add_distance<false>},
    {"fadd_rn", arithmetic<llvm::Instruction::FAdd>}, {"dadd_rn", arithmetic<llvm::Instruction::FAdd>},
    {"fsub_rn", arithmetic<llvm::Instruction::FSub>}, {"dsub_rn", arithmetic<llvm::Instruction::FSub>},
    {"fmul_rn", arithmetic<llvm::Instruction::FMul>}, {"dmul_rn", arithmetic<llvm::Instruction::FMul>},
    {"fdiv_rn", arithmetic<llvm::Instruction::FDiv>}, {"ddiv_rn", arithmetic<llvm::Instruction::FDiv>},
    {"isnanf", is_nan}, {"isnand", is_nan},
    {"isinff", against_infinity<llvm::CmpInst::FCMP_OEQ>}, {"isinfd", against_infinity<llvm::CmpInst::FCMP_OEQ>},
    {"finitef", against_infinity<llvm::CmpInst::FCMP_ONE>}, {"isfinited", against_infinity<llvm::CmpInst::FCMP_ONE>},
    {"llrint", round_to_even}, {"llrintf", round_to_even}, {"llround", round_away}, {"llroundf", round_away},
    {"saturatef", saturate},
    {"nan", [](call_site &s) { return s.opaque(ir::opaque::arbitrary); }},
    {"nanf", [](call_site &s) { return s.opaque(ir::opaque::arbitrary); }},
};
// clang-format on

/// `FROM2TO_ROUNDING` and `FROM_as_TO`.
llvm::Value *lower_conversion(call_site &site, llvm::StringRef name) {
  if (name.contains("_as_"))
    return site.CreateBitCast(site.argument(0), site.type());
  const auto [types, rounding] = name.split('_');
  const auto [from, to] = types.split('2');
  const auto is_integer = [](llvm::StringRef type) { return llvm::is_contained({"int", "uint", "ll", "ull"}, type); };
  const auto is_real = [](llvm::StringRef type) { return type == "float" || type == "double"; };
  if (is_real(from) && is_integer(to))
    return site.to_integer(site.argument(0), rounding, !to.starts_with("u"));
  if (is_integer(from) && is_real(to) && rounding == "rn")
    return from.starts_with("u") ? site.CreateUIToFP(site.argument(0), site.type())
                                 : site.CreateSIToFP(site.argument(0), site.type());
  return nullptr;
}

} // namespace

llvm::Value *lower_libdevice(call_site &site, llvm::StringRef name) {
  if (llvm::Value *lowered = lower_by(functions, name, site))
    return lowered;
  if (site.call.arg_empty() || name.ends_with("_impl")) // these belong to nvcc, not to libdevice
    return nullptr;
  if (llvm::Value *converted = lower_conversion(site, name))
    return converted;
  if (site.argument(0)->getType()->isFloatTy())
    name.consume_back("f");
  return lower_maths(site, name);
}

} // namespace sheath::frontend::cuda
