// The language of kernels, and what they call.
#include "rewrite/migrate/mappings.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

using enum form;
using rows = std::vector<mapping>;

rows qualifiers() {
  return {
      {"__global__", qualifier},
      {"__device__", qualifier},
      {"__host__", qualifier},
      {"__shared__", qualifier},
      {"__constant__", qualifier},
      {"__managed__", qualifier},
      {"__grid_constant__", qualifier},
      {"__noinline__", qualifier},
      {"CUDART_CB", qualifier},
      {"__launch_bounds__", qualifier, "", 1, 3},
      {"__maxnreg__", qualifier, "", 1, 1},
      {"__forceinline__", qualifier, "inline"},
      {"__align__", qualifier, "__attribute__((aligned($0)))", 1, 1},
      {"__builtin_align__", qualifier, "__attribute__((aligned($0)))", 1, 1},
  };
}

rows indices() {
  return {
      {"threadIdx", index, "sheath::thread_index($I)", 0, 0, "get_local_id"},
      {"blockIdx", index, "sheath::block_index($I)", 0, 0, "get_group"},
      {"blockDim", index, "sheath::block_size($I)", 0, 0, "get_local_range"},
      {"gridDim", index, "sheath::grid_size($I)", 0, 0, "get_group_range"},
      {"warpSize", name, "32"},
      {"dim3", name, "sheath::dim3"},
  };
}

rows collectives() {
  rows all = {
      {"__syncthreads", call, "sycl::group_barrier($I.get_group())", 0, 0},
      {"__syncthreads_count", call, "sheath::count_in_group($I, $0)", 1, 1},
      {"__syncthreads_or", call, "sheath::any_in_group($I, $0)", 1, 1},
      {"__syncthreads_and", call, "sheath::all_in_group($I, $0)", 1, 1},
      {"__syncwarp", call, "sheath::sync_lanes($W)", 0, 0},
      {"__syncwarp", call, "sheath::sync_lanes($W, $0)", 1, 1},
      {"__threadfence_block", call, "sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::work_group)"},
      {"__threadfence", call, "sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::device)"},
      {"__threadfence_system", call, "sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::system)"},
      {"__ballot_sync", call, "sheath::ballot($W, $*)"},
      {"__any_sync", call, "sheath::any_lane($W, $*)"},
      {"__all_sync", call, "sheath::all_lanes($W, $*)"},
      {"__match_any_sync", call, "sheath::match_lanes($W, $*)"},
      {"cooperative_groups", name, "sheath::groups"},
      {"this_thread_block", call, "sheath::groups::this_thread_block($W)", 0, 0},
      {"this_thread_block", call, "sheath::groups::this_thread_block($W, $0)", 1, 1},
      {"this_grid", call, "sheath::groups::this_grid($I)", 0, 0},
  };
  for (const std::string way : {"", "_up", "_down", "_xor"})
    all.push_back({"__shfl" + way + "_sync", call, "sheath::shuffle" + way + "($W, $*)"});
  return all;
}

rows atomics() {
  rows all;
  const std::pair<std::string, std::string> scopes[] = {
      {"", ""}, {"_block", "<sycl::memory_scope::work_group>"}, {"_system", "<sycl::memory_scope::system>"}};
  for (const auto &[suffix, scope] : scopes) {
    for (const llvm::StringRef op : {"Add", "Sub", "Min", "Max", "And", "Or", "Xor"})
      all.push_back(
          {"atomic" + op.str() + suffix, call, "sheath::atomic" + scope + "($0).fetch_" + op.lower() + "($1)", 2, 2});
    all.push_back({"atomicExch" + suffix, call, "sheath::atomic" + scope + "($0).exchange($1)", 2, 2});
    all.push_back({"atomicCAS" + suffix, name, "sheath::compare_and_swap" + scope});
    all.push_back({"atomicInc" + suffix, name, "sheath::increment_below" + scope});
    all.push_back({"atomicDec" + suffix, name, "sheath::decrement_below" + scope});
  }
  return all;
}

rows functions() {
  rows all = {
      {"min", overloads, "using sheath::min;"},
      {"max", overloads, "using sheath::max;"},
      {"printf", name, "SHEATH_PRINTF"},
      {"umin", call, "sycl::min(unsigned($0), unsigned($1))", 2, 2},
      {"umax", call, "sycl::max(unsigned($0), unsigned($1))", 2, 2},
      {"llmin", call, "sycl::min(static_cast<long long>($0), static_cast<long long>($1))", 2, 2},
      {"llmax", call, "sycl::max(static_cast<long long>($0), static_cast<long long>($1))", 2, 2},
      {"sincosf", name, "sheath::sine_cosine"},
      {"sincos", name, "sheath::sine_cosine"},
      {"fdividef", call, "(float($0) / float($1))", 2, 2},
      {"rcbrtf", call, "(1.0F / sycl::cbrt(float($0)))", 1, 1},
      {"norm3df", call, "sycl::hypot(sycl::hypot(float($0), float($1)), float($2))", 3, 3},
      {"normcdff", call, "(0.5F * sycl::erfc(float($0) * -0.707106781F))", 1, 1},
      {"normcdf", call, "(0.5 * sycl::erfc(double($0) * -0.70710678118654752))", 1, 1},
  };
  constexpr llvm::StringLiteral same_names =
      "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs "
      "fdim floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 logb nextafter pow remainder rint round rsqrt "
      "sin sinh sinpi sqrt tan tanh tgamma trunc";
  for (const llvm::StringRef each : llvm::split(same_names, ' '))
    for (const char *suffix : {"", "f"})
      all.push_back({each.str() + suffix, maths, "sycl::" + each.str()});
  return all;
}

rows integer_intrinsics() {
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
      {"__stcs", call, "(void)(*($0) = $1)", 2, 2},
      {"__stwb", call, "(void)(*($0) = $1)", 2, 2},
      {"__trap", call, "__builtin_trap()", 0, 0},
  };
}

rows real_intrinsics() {
  rows all = {
      {"__float_as_int", call, "sycl::bit_cast<int, float>($0)", 1, 1},
      {"__float_as_uint", call, "sycl::bit_cast<unsigned, float>($0)", 1, 1},
      {"__int_as_float", call, "sycl::bit_cast<float, int>($0)", 1, 1},
      {"__uint_as_float", call, "sycl::bit_cast<float, unsigned>($0)", 1, 1},
      {"__double_as_longlong", call, "sycl::bit_cast<long long, double>($0)", 1, 1},
      {"__longlong_as_double", call, "sycl::bit_cast<double, long long>($0)", 1, 1},
      {"__double2hiint", call, "int(sycl::bit_cast<long long, double>($0) >> 32)", 1, 1},
      {"__double2loint", call, "int(sycl::bit_cast<long long, double>($0))", 1, 1},
      {"__hiloint2double", call, "sycl::bit_cast<double>(unsigned($0) * 0x100000000ULL + unsigned($1))", 2, 2},
      {"__saturatef", name, "sheath::saturate"},
      {"__fdividef", call, "sycl::native::divide(float($0), float($1))", 2, 2},
      {"__powf", call, "sycl::native::powr(float($0), float($1))", 2, 2},
      {"__sincosf", name, "sheath::sine_cosine"},
      {"__frsqrt_rn", call, "float(1.0 / sycl::sqrt(double(float($0))))", 1, 1},
      {"__fmaf_rn", call, "sycl::fma(float($0), float($1), float($2))", 3, 3},
      {"__fmaf_ieee_rn", call, "sycl::fma(float($0), float($1), float($2))", 3, 3},
      {"__fma_rn", call, "sycl::fma(double($0), double($1), double($2))", 3, 3},
      {"__int2float_rn", call, "static_cast<float>(int($0))", 1, 1},
      {"__uint2float_rn", call, "static_cast<float>(unsigned($0))", 1, 1},
      {"__ll2float_rn", call, "static_cast<float>(static_cast<long long>($0))", 1, 1},
      {"__int2double_rn", call, "static_cast<double>(int($0))", 1, 1},
      {"__uint2double_rn", call, "static_cast<double>(unsigned($0))", 1, 1},
      {"__double2float_rn", call, "static_cast<float>(double($0))", 1, 1},
  };
  for (const std::string each : {"sin", "cos", "tan", "exp", "exp10", "log", "log2", "log10"})
    all.push_back({"__" + each + "f", call, "sycl::native::" + each + "(float($0))", 1, 1});

  using pair = std::pair<std::string, std::string>;
  for (const std::string real : {"float", "double"}) {
    // These are never contracted. As fused operations that round once, they cannot be contracted here either.
    const std::string prefix = "__" + real.substr(0, 1), a = real + "($0)", b = real + "($1)";
    all.push_back({prefix + "add_rn", call, "sycl::fma(" + a + ", " + real + "(1), " + b + ")", 2, 2});
    all.push_back({prefix + "sub_rn", call, "sycl::fma(" + a + ", " + real + "(1), -" + b + ")", 2, 2});
    all.push_back({prefix + "mul_rn", call, "sycl::fma(" + a + ", " + b + ", -" + real + "(0))", 2, 2});
    all.push_back({prefix + "div_rn", call, "(" + a + " / " + b + ")", 2, 2});
    all.push_back({prefix + "rcp_rn", call, "(1 / " + a + ")", 1, 1});
    all.push_back({prefix + "sqrt_rn", call, "sycl::sqrt(" + a + ")", 1, 1});
    for (const auto &[short_name, integer] : {pair{"int", "int"}, {"uint", "unsigned"}, {"ll", "long long"}})
      for (const auto &[mode, rounding] : {pair{"rn", "rint"}, {"rz", "trunc"}, {"ru", "ceil"}, {"rd", "floor"}})
        all.push_back({"__" + real + "2" + short_name + "_" + mode, call,
                       "sheath::saturating_cast<" + integer + ">(sycl::" + rounding + "(" + a + "))", 1, 1});
  }
  return all;
}

rows halves() {
  rows all;
  struct narrow_type {
    std::string names, type, word;
  };
  for (const auto &[names, type, word] : {narrow_type{"half __half __nv_half nv_half", "sheath::half", "half"},
                                          narrow_type{"__nv_bfloat16 nv_bfloat16", "sheath::bfloat16", "bfloat16"}}) {
    for (const char *pair : {"", "2"})
      for (const llvm::StringRef each : llvm::split(names, ' '))
        all.push_back({each.str() + pair, name, type + pair});
    const std::string one = "static_cast<" + type + ">", two = type + "2";
    llvm::append_range(all,
                       rows{
                           {"__float2" + word, call, one + "(float($0))", 1, 1},
                           {"__float2" + word + "_rn", call, one + "(float($0))", 1, 1},
                           {"__double2" + word, call, one + "(double($0))", 1, 1},
                           {"__int2" + word + "_rn", call, one + "(int($0))", 1, 1},
                           {"__" + word + "2float", call, "float(" + one + "($0))", 1, 1},
                           {"make_" + word + "2", call, two + "($*)", 2, 2},
                           {"__halves2" + word + "2", call, two + "($*)", 2, 2},
                           {"__floats2" + word + "2_rn", call, two + "(float($0), float($1))", 2, 2},
                           {"__float2" + word + "2_rn", call, "sheath::both<" + type + ">(float($0))", 1, 1},
                           {"__" + word + "2" + word + "2", name, "sheath::both<" + type + ">"},
                           {"__float22" + word + "2_rn", name, "sheath::from_floats<" + type + ">"},
                           {"__" + word + "22float2", name, "sheath::to_floats"},
                           {"__low2" + word, call, one + "(($0).x)", 1, 1},
                           {"__high2" + word, call, one + "(($0).y)", 1, 1},
                           {"__" + word + "_as_ushort", call, "sycl::bit_cast<unsigned short, " + type + ">($0)", 1, 1},
                           {"__ushort_as_" + word, call, "sycl::bit_cast<" + type + ", unsigned short>($0)", 1, 1},
                       });
  }
  all.push_back({"__low2float", call, "float(($0).x)", 1, 1});
  all.push_back({"__high2float", call, "float(($0).y)", 1, 1});
  using pair = std::pair<std::string, std::string>;
  for (const auto &[theirs, ours] : {pair{"add", "add"},
                                     {"sub", "subtract"},
                                     {"mul", "multiply"},
                                     {"neg", "negate"},
                                     {"fma", "fused"},
                                     {"min", "smaller"},
                                     {"max", "larger"},
                                     {"abs", "magnitude"}})
    for (const char *both : {"", "2"})
      all.push_back({"__h" + theirs + both, name, "sheath::narrow::" + ours});
  all.push_back({"__hdiv", name, "sheath::narrow::divide"});
  all.push_back({"__h2div", name, "sheath::narrow::divide"});
  for (const auto &[theirs, ours] : {pair{"eq", "=="}, {"lt", "<"}, {"le", "<="}, {"gt", ">"}, {"ge", ">="}})
    all.push_back({"__h" + theirs, call, "(sheath::narrow::compare($*) " + ours + " 0)", 2, 2});

  for (const std::string each : {"sqrt", "rsqrt", "exp", "exp2", "log", "log2", "sin", "cos", "floor", "ceil"})
    for (const char *prefix : {"h", "h2"})
      all.push_back({prefix + each, call,
                     "sheath::narrow::map($0, [](float value) { return sycl::" + each + "(value); })", 1, 1});
  return all;
}

rows complex_numbers() {
  rows all = {{"cuComplex", name, "sheath::float2"}, {"make_cuComplex", name, "sheath::make_float2"}};
  using pair = std::pair<std::string, std::string>;
  for (const auto &[word, real] : {pair{"Float", "float"}, {"Double", "double"}}) {
    const std::string type = "sheath::" + real + "2", suffix = real == "float" ? "f" : "";
    all.push_back({"cu" + word + "Complex", name, type});
    all.push_back({"make_cu" + word + "Complex", name, "sheath::make_" + real + "2"});
    all.push_back({"cuCreal" + suffix, call, "(+($0).x)", 1, 1});
    all.push_back({"cuCimag" + suffix, call, "(+($0).y)", 1, 1});
    for (const auto &[theirs, ours] : {pair{"onj", "conjugate"},
                                       {"add", "add"},
                                       {"sub", "subtract"},
                                       {"mul", "multiply"},
                                       {"div", "divide"},
                                       {"abs", "magnitude"}})
      all.push_back({"cuC" + theirs + suffix, name, "sheath::complex::" + ours + "<" + type + ">"});
  }
  return all;
}

rows vectors() {
  rows all;
  for (const llvm::StringRef element :
       llvm::split("char uchar short ushort int uint long ulong longlong ulonglong float double", ' '))
    for (const char *maker : {"", "make_"})
      for (const char count : {'1', '2', '3', '4'})
        all.push_back({maker + element.str() + count, name, "sheath::" + (maker + element.str()) + count});
  return all;
}

} // namespace

std::vector<mapping_table> device_mappings() {
  return {
      {"Qualifiers", "SYCL has no qualifiers for host and device", qualifiers()},
      {"Indices", "ids and sizes come from the work-item, as 32-bit unsigned values with x fastest", indices()},
      {"Barriers and warps", "a block is a work-group, and a warp a sub-group of 32", collectives()},
      {"Atomics", "an atomic is a relaxed sycl::atomic_ref", atomics()},
      {"Functions", "a kernel calls SYCL's function, with the conversions that CUDA's made", functions()},
      {"Integer intrinsics", "the intrinsic is written with SYCL's integer functions", integer_intrinsics()},
      {"Floating-point intrinsics", "the intrinsic is written with SYCL's maths", real_intrinsics()},
      {"Half and bfloat16", "16-bit numbers are sycl::half, or the portable header's", halves()},
      {"Complex numbers", "a complex number is a pair", complex_numbers()},
      {"Vector types", "vectors keep CUDA's layout", vectors()},
  };
}

} // namespace sheath::rewrite::migrate
