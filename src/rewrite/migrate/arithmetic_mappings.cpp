// Maths functions and intrinsics.
#include "rewrite/migrate/arithmetic_mappings.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

using enum form;
using rows = std::vector<mapping>;
using pair = std::pair<std::string, std::string>;

void add_conversions(const rounding_mode &mode, rows &all) {
  all.push_back({"__double2float" + mode.suffix, call, rounded_conversion(mode, "float", "double"), 1, 1});
  for (const auto &[word, integer] :
       {pair{"int", "int"}, {"uint", "unsigned"}, {"ll", "long long"}, {"ull", "unsigned long long"}})
    for (const std::string real : {"float", "double"}) {
      all.push_back({"__" + real + "2" + word + mode.suffix, call,
                     "sheath::saturating_cast<" + integer + ">(sycl::" + mode.function + "(" + real + "($0)))", 1, 1});
      if (real == "float" || word.ends_with("ll"))
        all.push_back({"__" + word + "2" + real + mode.suffix, call, rounded_conversion(mode, real, integer), 1, 1});
    }
}

void add_directed_arithmetic(const rounding_mode &mode, rows &all) {
  for (const char *fused : {"__fmaf", "__fmaf_ieee"})
    all.push_back({fused + mode.suffix, call, "sheath::rounded::fused<" + mode.direction + ">($*)"});
  for (const std::string real : {"float", "double"})
    for (const auto &[theirs, ours] : {pair{"add", "add"},
                                       {"sub", "subtract"},
                                       {"mul", "multiply"},
                                       {"div", "divide"},
                                       {"rcp", "reciprocal"},
                                       {"sqrt", "square_root"}})
      all.push_back({"__" + real.substr(0, 1) + theirs + mode.suffix, call,
                     "(sheath::rounded::" + ours + "<" + mode.direction + ", " + real + ">($*))"});
}

} // namespace

llvm::ArrayRef<rounding_mode> rounding_modes() {
  static const rounding_mode all[] = {{"_rn", "", "rint"},
                                      {"_rz", "sheath::rounded::toward_zero", "trunc"},
                                      {"_ru", "sheath::rounded::up", "ceil"},
                                      {"_rd", "sheath::rounded::down", "floor"}};
  return all;
}

std::string rounded_conversion(const rounding_mode &mode, const std::string &to, const std::string &from) {
  if (mode.direction.empty())
    return "static_cast<" + to + ">(static_cast<" + from + ">($0))";
  return "(sheath::rounded::convert<" + mode.direction + ", " + to + ", " + from + ">($0))";
}

rows function_mappings() {
  rows all = {
      {"min", overloads, "using sheath::min;"},
      {"max", overloads, "using sheath::max;"},
      {"printf", name, "SHEATH_PRINTF"},
      {"umin", call, "sycl::min(unsigned($0), unsigned($1))", 2, 2},
      {"umax", call, "sycl::max(unsigned($0), unsigned($1))", 2, 2},
      {"llmin", call, "sycl::min(static_cast<long long>($0), static_cast<long long>($1))", 2, 2},
      {"llmax", call, "sycl::max(static_cast<long long>($0), static_cast<long long>($1))", 2, 2},
      {"ullmin", call, "sheath::min(static_cast<unsigned long long>($0), static_cast<unsigned long long>($1))", 2, 2},
      {"ullmax", call, "sheath::max(static_cast<unsigned long long>($0), static_cast<unsigned long long>($1))", 2, 2},
      {"clock", call, "clock_t(sheath::ticks())", 0, 0},
      {"clock64", name, "sheath::ticks"},
      {"__nanosleep", call, "(void)($0)", 1, 1},
      {"sincosf", name, "sheath::sine_cosine"},
      {"sincos", name, "sheath::sine_cosine"},
  };
  for (const auto &[suffix, real] : {pair{"f", "float"}, {"", "double"}}) {
    const auto special = [&](const char *function) { return "sheath::special::" + (function + ("<" + real + ">")); };
    const std::string a = real + "($0)";
    llvm::append_range(
        all, rows{
                 {"fdivide" + suffix, call, "(" + a + " / " + real + "($1))", 2, 2},
                 {"rcbrt" + suffix, call, "(1 / sycl::cbrt(" + a + "))", 1, 1},
                 {"normcdf" + suffix, call, "(sycl::erfc(" + a + " * " + real + "(-0.70710678118654752)) / 2)", 1, 1},
                 {"normcdfinv" + suffix, name, special("inverse_normal")},
                 {"erfinv" + suffix, name, special("inverse_erf")},
                 {"erfcinv" + suffix, name, special("inverse_erfc")},
                 {"erfcx" + suffix, name, special("scaled_erfc")},
                 {"sincospi" + suffix, name, special("sine_cosine_pi")},
                 {"norm" + suffix, name, special("length_of_array")},
                 {"rnorm" + suffix, call, "(1 / " + special("length_of_array") + "($*))"},
                 {"norm3d" + suffix, name, special("length")},
                 {"norm4d" + suffix, name, special("length")},
                 {"rnorm3d" + suffix, call, "(1 / " + special("length") + "($*))"},
                 {"rnorm4d" + suffix, call, "(1 / " + special("length") + "($*))"},
                 {"rhypot" + suffix, call, "(1 / " + special("length") + "($*))"},
             });
    for (const auto &[theirs, ours] :
         {pair{"isnan", "isnan"}, {"isinf", "isinf"}, {"finite", "isfinite"}, {"signbit", "signbit"}})
      all.push_back({"__" + theirs + suffix, call, "int(sycl::" + ours + "(" + a + "))", 1, 1});
  }
  constexpr llvm::StringLiteral same_names =
      "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs "
      "fdim floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 logb nextafter pow remainder rint round rsqrt "
      "sin sinh sinpi sqrt tan tanh tgamma trunc";
  for (const llvm::StringRef each : llvm::split(same_names, ' '))
    for (const char *suffix : {"", "f"})
      all.push_back({each.str() + suffix, maths, "sycl::" + each.str()});
  return all;
}

rows integer_mappings() {
  return {
      {"__popc", call, "int(sycl::popcount(unsigned($0)))", 1, 1},
      {"__popcll", call, "int(sycl::popcount(static_cast<unsigned long long>($0)))", 1, 1},
      {"__clz", call, "int(sycl::clz(unsigned($0)))", 1, 1},
      {"__clzll", call, "int(sycl::clz(static_cast<unsigned long long>($0)))", 1, 1},
      {"__ffs", name, "sheath::find_first_set<unsigned>"},
      {"__ffsll", name, "sheath::find_first_set<unsigned long long>"},
      {"__brev", name, "sheath::reverse_bits<unsigned>"},
      {"__brevll", name, "sheath::reverse_bits<unsigned long long>"},
      {"__byte_perm", name, "sheath::permute_bytes"},
      {"__funnelshift_l", name, "sheath::funnel_left"},
      {"__funnelshift_r", name, "sheath::funnel_right"},
      {"__funnelshift_lc", name, "sheath::funnel_left_clamped"},
      {"__funnelshift_rc", name, "sheath::funnel_right_clamped"},
      {"__fns", name, "sheath::find_nth_set"},
      {"__rhadd", call, "sycl::rhadd(int($0), int($1))", 2, 2},
      {"__uhadd", call, "sycl::hadd(unsigned($0), unsigned($1))", 2, 2},
      {"__urhadd", call, "sycl::rhadd(unsigned($0), unsigned($1))", 2, 2},
      {"__mul24", name, "sheath::multiply_24<int>"},
      {"__umul24", name, "sheath::multiply_24<unsigned>"},
      {"__sad", name, "sheath::absolute_difference<int>"},
      {"__usad", name, "sheath::absolute_difference<unsigned>"},
      {"__mulhi", call, "sycl::mul_hi(int($0), int($1))", 2, 2},
      {"__umulhi", call, "sycl::mul_hi(unsigned($0), unsigned($1))", 2, 2},
      {"__mul64hi", call, "sycl::mul_hi(static_cast<long long>($0), static_cast<long long>($1))", 2, 2},
      {"__umul64hi", call, "sycl::mul_hi(static_cast<unsigned long long>($0), static_cast<unsigned long long>($1))", 2,
       2},
      {"__ldg", call, "(*($0))", 1, 1},
      {"__ldcs", call, "(*($0))", 1, 1},
      {"__ldca", call, "(*($0))", 1, 1},
      {"__ldlu", call, "(*($0))", 1, 1},
      {"__ldcg", name, "sheath::load_afresh"},
      {"__ldcv", name, "sheath::load_afresh"},
      {"__stcg", call, "(void)(*($0) = $1)", 2, 2},
      {"__stwt", call, "(void)(*($0) = $1)", 2, 2},
      {"__stcs", call, "(void)(*($0) = $1)", 2, 2},
      {"__stwb", call, "(void)(*($0) = $1)", 2, 2},
      {"__trap", call, "__builtin_trap()", 0, 0},
  };
}

rows packed_mappings() {
  rows all = {
      {"__dp4a", call, "(sheath::packed::dot<1, 0>($*))"},
      {"__dp2a_lo", call, "(sheath::packed::dot<2, 0>($*))"},
      {"__dp2a_hi", call, "(sheath::packed::dot<2, 2>($*))"},
  };
  std::vector<pair> with_sign = {{"abs", "distance"},      {"absss", "distance_clamped"},
                                 {"neg", "negate"},        {"negss", "negate_clamped"},
                                 {"addss", "add_clamped"}, {"subss", "subtract_clamped"}};
  std::vector<pair> without = {
      {"add", "add"},         {"sub", "subtract"},  {"addus", "add_clamped"}, {"subus", "subtract_clamped"},
      {"haddu", "mean_down"}, {"cmpeq", "mask_eq"}, {"cmpne", "mask_ne"},     {"seteq", "flag_eq"},
      {"setne", "flag_ne"}};
  std::vector<pair> either = {{"absdiff", "distance"},
                              {"avg", "mean_outward"},
                              {"min", "smaller"},
                              {"max", "larger"},
                              {"sad", "total_distance"}};
  for (const std::string relation : {"lt", "le", "gt", "ge"})
    llvm::append_values(either, pair{"cmp" + relation, "mask_" + relation}, pair{"set" + relation, "flag_" + relation});
  for (const auto &[theirs, ours] : either) {
    with_sign.emplace_back(theirs + "s", ours);
    without.emplace_back(theirs + "u", ours);
  }
  for (const auto &[count, part] : {pair{"2", "short"}, {"4", "char"}}) {
    for (const auto &[theirs, ours] : with_sign)
      all.push_back({"__v" + theirs + count, name, "sheath::packed::" + ours + "<signed " + part + ">"});
    for (const auto &[theirs, ours] : without)
      all.push_back({"__v" + theirs + count, name, "sheath::packed::" + ours + "<unsigned " + part + ">"});
  }
  return all;
}

rows real_mappings() {
  rows all = {
      {"__float_as_int", call, "sycl::bit_cast<int>(float($0))", 1, 1},
      {"__float_as_uint", call, "sycl::bit_cast<unsigned>(float($0))", 1, 1},
      {"__int_as_float", call, "sycl::bit_cast<float>(int($0))", 1, 1},
      {"__uint_as_float", call, "sycl::bit_cast<float>(unsigned($0))", 1, 1},
      {"__double_as_longlong", call, "sycl::bit_cast<long long>(double($0))", 1, 1},
      {"__longlong_as_double", call, "sycl::bit_cast<double>(static_cast<long long>($0))", 1, 1},
      {"__double2hiint", call, "int(sycl::bit_cast<long long>(double($0)) >> 32)", 1, 1},
      {"__double2loint", call, "int(sycl::bit_cast<long long>(double($0)))", 1, 1},
      {"__hiloint2double", call, "sycl::bit_cast<double>(unsigned($0) * 0x100000000ULL + unsigned($1))", 2, 2},
      {"__saturatef", name, "sheath::saturate"},
      {"__fdividef", call, "sycl::native::divide(float($0), float($1))", 2, 2},
      {"__powf", call, "sycl::native::powr(float($0), float($1))", 2, 2},
      {"__sincosf", name, "sheath::special::native_sine_cosine"},
      {"__tanhf", call, "sycl::tanh(float($0))", 1, 1},
      {"__frsqrt_rn", call, "float(1.0 / sycl::sqrt(double(float($0))))", 1, 1},
      {"__fmaf_rn", call, "sycl::fma(float($0), float($1), float($2))", 3, 3},
      {"__fmaf_ieee_rn", call, "sycl::fma(float($0), float($1), float($2))", 3, 3},
      {"__fma_rn", call, "sycl::fma(double($0), double($1), double($2))", 3, 3},
      {"__int2double_rn", call, "static_cast<double>(int($0))", 1, 1},
      {"__uint2double_rn", call, "static_cast<double>(unsigned($0))", 1, 1},
  };
  for (const std::string each : {"sin", "cos", "tan", "exp", "exp10", "log", "log2", "log10"})
    all.push_back({"__" + each + "f", call, "sycl::native::" + each + "(float($0))", 1, 1});

  for (const std::string real : {"float", "double"}) {
    // These are never contracted. As fused operations that round once, they cannot be contracted here either.
    const std::string prefix = "__" + real.substr(0, 1), a = real + "($0)", b = real + "($1)";
    all.push_back({prefix + "add_rn", call, "sycl::fma(" + a + ", " + real + "(1), " + b + ")", 2, 2});
    all.push_back({prefix + "sub_rn", call, "sycl::fma(" + a + ", " + real + "(1), -" + b + ")", 2, 2});
    all.push_back({prefix + "mul_rn", call, "sycl::fma(" + a + ", " + b + ", -" + real + "(0))", 2, 2});
    all.push_back({prefix + "div_rn", call, "(" + a + " / " + b + ")", 2, 2});
    all.push_back({prefix + "rcp_rn", call, "(1 / " + a + ")", 1, 1});
    all.push_back({prefix + "sqrt_rn", call, "sycl::sqrt(" + a + ")", 1, 1});
  }
  for (const rounding_mode &mode : rounding_modes()) {
    add_conversions(mode, all);
    if (!mode.direction.empty())
      add_directed_arithmetic(mode, all);
  }
  return all;
}

} // namespace sheath::rewrite::migrate
