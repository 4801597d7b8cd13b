// Reals of 16 and 8 bits.
#include "rewrite/migrate/arithmetic_mappings.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

using enum form;
using rows = std::vector<mapping>;
using pair = std::pair<std::string, std::string>;

/// `word` is CUDA's for the type in the names of functions, and `type` is ours.
void add_pairs(const std::string &word, const std::string &type, rows &all) {
  const std::string one = "static_cast<" + type + ">", two = type + "2", both = "sheath::both<" + type + ">";
  llvm::append_range(all, rows{
                              {"make_" + word + "2", call, two + "($*)", 2, 2},
                              {"__halves2" + word + "2", call, two + "($*)", 2, 2},
                              {"__floats2" + word + "2_rn", call, two + "(float($0), float($1))", 2, 2},
                              {"__float2" + word + "2_rn", call, both + "(float($0))", 1, 1},
                              {"__" + word + "2" + word + "2", name, both},
                              {"__float22" + word + "2_rn", name, "sheath::from_floats<" + type + ">"},
                              {"__" + word + "22float2", call, "sheath::to_floats(static_cast<" + two + ">($0))", 1, 1},
                              {"__low2" + word, call, one + "(($0).x)", 1, 1},
                              {"__high2" + word, call, one + "(($0).y)", 1, 1},
                              {"__low2" + word + "2", call, both + "(($0).x)", 1, 1},
                              {"__high2" + word + "2", call, both + "(($0).y)", 1, 1},
                              {"__lows2" + word + "2", call, two + "(($0).x, ($1).x)", 2, 2},
                              {"__highs2" + word + "2", call, two + "(($0).y, ($1).y)", 2, 2},
                          });
}

void add_conversions(const std::string &word, const std::string &type, rows &all) {
  const std::string as_float = "float(static_cast<" + type + ">($0))";
  all.push_back({"__" + word + "2float", call, as_float, 1, 1});
  for (const std::string real : {"float", "double"})
    all.push_back({"__" + real + "2" + word, call, rounded_conversion(rounding_modes().front(), type, real), 1, 1});
  for (const auto &[theirs, integer] : {pair{"short", "short"}, {"ushort", "unsigned short"}}) {
    all.push_back(
        {"__" + word + "_as_" + theirs, call, "sycl::bit_cast<" + integer + ">(static_cast<" + type + ">($0))", 1, 1});
    all.push_back(
        {"__" + theirs + "_as_" + word, call, "sycl::bit_cast<" + type + ">(static_cast<" + integer + ">($0))", 1, 1});
  }
  for (const rounding_mode &mode : rounding_modes()) {
    all.push_back({"__float2" + word + mode.suffix, call, rounded_conversion(mode, type, "float"), 1, 1});
    for (const auto &[theirs, integer] : {pair{"short", "short"},
                                          {"ushort", "unsigned short"},
                                          {"int", "int"},
                                          {"uint", "unsigned"},
                                          {"ll", "long long"},
                                          {"ull", "unsigned long long"}}) {
      all.push_back({"__" + theirs + "2" + word + mode.suffix, call, rounded_conversion(mode, type, integer), 1, 1});
      all.push_back({"__" + word + "2" + theirs + mode.suffix, call,
                     "sheath::saturating_cast<" + integer + ">(sycl::" + mode.function + "(" + as_float + "))", 1, 1});
    }
  }
}

void add_arithmetic(rows &all) {
  const std::string in = "sheath::narrow::";
  for (const std::string count : {"", "2"}) {
    for (const auto &[theirs, ours] :
         {pair{"add", "add"}, {"sub", "subtract"}, {"mul", "multiply"}, {"fma", "fused"}}) {
      all.push_back({"__h" + theirs + count, name, in + ours});
      if (theirs != "fma")
        all.push_back({"__h" + theirs + count + "_rn", name, in + ours});
      all.push_back({"__h" + theirs + count + "_sat", call, in + "saturate(" + in + ours + "($*))"});
    }
    all.push_back({"__hfma" + count + "_relu", call, in + "rectify(" + in + "fused($*))"});
    for (const auto &[theirs, ours] : {pair{"min", "smaller"}, {"max", "larger"}}) {
      all.push_back({"__h" + theirs + count, name, in + ours});
      all.push_back({"__h" + theirs + count + "_nan", name, in + ours + "_or_nan"});
    }
    all.push_back({"__hneg" + count, name, in + "negate"});
    all.push_back({"__habs" + count, name, in + "magnitude"});
    all.push_back({"__h" + count + "div", name, in + "divide"});
    all.push_back({"h" + count + "rcp", name, in + "reciprocal"});
    for (const llvm::StringRef each :
         llvm::split("sqrt rsqrt exp exp2 exp10 log log2 log10 sin cos floor ceil trunc rint tanh", ' '))
      all.push_back({"h" + count + each.str(), name, in + each.str()});
    all.push_back({"h" + count + "tanh_approx", name, in + "tanh"});
  }
  llvm::append_range(all, rows{
                              {"__hcmadd", name, in + "fused_complex"},
                              {"__lowhigh2highlow", name, in + "swapped"},
                              {"__low2float", call, "float(($0).x)", 1, 1},
                              {"__high2float", call, "float(($0).y)", 1, 1},
                              {"__hisnan", call, "sycl::isnan(float($0))", 1, 1},
                              {"__hisnan2", name, in + "flag_nan"},
                              {"__hisinf", name, in + "infinity_sign"},
                          });
}

void add_comparisons(rows &all) {
  // The bits are the portable header's: less 1, equal 2, greater 4, unordered 8.
  const std::pair<std::string, int> relations[] = {{"lt", 1}, {"eq", 2}, {"le", 3}, {"gt", 4}, {"ne", 5}, {"ge", 6}};
  for (const auto &[word, outcomes] : relations)
    for (const bool or_unordered : {false, true}) {
      const std::string stem = word + (or_unordered ? "u" : "");
      const std::string relation = "<" + std::to_string(outcomes + (or_unordered ? 8 : 0)) + ">";
      all.push_back({"__h" + stem, name, "sheath::narrow::holds" + relation});
      all.push_back({"__hb" + stem + "2", name, "sheath::narrow::both_hold" + relation});
      all.push_back({"__h" + stem + "2", name, "sheath::narrow::flags" + relation});
      all.push_back({"__h" + stem + "2_mask", name, "sheath::narrow::masks" + relation});
    }
}

void add_constants(rows &all) {
  struct constant {
    std::string word, half, bfloat16;
  };
  for (const auto &[word, half, bfloat16] : {constant{"ZERO", "0", "0"},
                                             {"NEG_ZERO", "0x8000", "0x8000"},
                                             {"ONE", "0x3c00", "0x3f80"},
                                             {"MIN_DENORM", "1", "1"},
                                             {"MAX_NORMAL", "0x7bff", "0x7f7f"},
                                             {"INF", "0x7c00", "0x7f80"},
                                             {"NAN", "0x7fff", "0x7fff"}}) {
    all.push_back({"CUDART_" + word + "_FP16", name, "sheath::half(sheath::narrow_bits<sheath::half>{" + half + "})"});
    all.push_back({"CUDART_" + word + "_BF16", name,
                   "sheath::bfloat16(sheath::narrow_bits<sheath::bfloat16>{" + bfloat16 + "})"});
  }
}

} // namespace

rows narrow_mappings() {
  rows all;
  for (const auto &[names, word] :
       {pair{"half __half __nv_half nv_half", "half"}, {"__nv_bfloat16 nv_bfloat16", "bfloat16"}}) {
    const std::string type = "sheath::" + word;
    for (const char *count : {"", "2"})
      for (const llvm::StringRef each : llvm::split(names, ' '))
        all.push_back({each.str() + count, name, type + count});
    for (const llvm::StringRef each : llvm::split(names, ' '))
      if (each.starts_with("__")) {
        all.push_back({each.str() + "_raw", name, "sheath::narrow_bits<" + type + ">"});
        all.push_back({each.str() + "2_raw", name, "sheath::narrow_pair_bits<" + type + ">"});
      }
    add_pairs(word, type, all);
    add_conversions(word, type, all);
  }
  add_arithmetic(all);
  add_comparisons(all);
  add_constants(all);
  return all;
}

rows byte_real_mappings() {
  rows all = {
      {"__nv_fp8_e4m3", name, "e4m3_number"},
      {"__nv_fp8_e5m2", name, "e5m2_number"},
      {"__nv_fp8_interpretation_t", name, "format"},
      {"__NV_E4M3", name, "e4m3"},
      {"__NV_E5M2", name, "e5m2"},
      {"__nv_saturation_t", name, "overflow"},
      {"__NV_NOSAT", name, "to_nan_or_infinity"},
      {"__NV_SATFINITE", name, "to_largest"},
      {"__nv_cvt_float_to_fp8", name, "encode<float>"},
      {"__nv_cvt_double_to_fp8", name, "encode<double>"},
      {"__nv_cvt_halfraw_to_fp8", name, "encode<sheath::half>"},
      {"__nv_cvt_bfloat16raw_to_fp8", name, "encode<sheath::bfloat16>"},
      {"__nv_cvt_float2_to_fp8x2", name, "encode_pair<sheath::float2>"},
      {"__nv_cvt_double2_to_fp8x2", name, "encode_pair<sheath::double2>"},
      {"__nv_cvt_halfraw2_to_fp8x2", name, "encode_pair<sheath::half2>"},
      {"__nv_cvt_bfloat16raw2_to_fp8x2", name, "encode_pair<sheath::bfloat162>"},
      {"__nv_cvt_fp8_to_halfraw", name, "decode"},
      {"__nv_cvt_fp8x2_to_halfraw2", name, "decode_pair"},
  };
  for (mapping &row : all)
    row.text.insert(0, "sheath::byte_reals::");
  all.push_back({"__nv_fp8_storage_t", name, "std::uint8_t"});
  all.push_back({"__nv_fp8x2_storage_t", name, "std::uint16_t"});
  all.push_back({"__nv_fp8x4_storage_t", name, "std::uint32_t"});
  return all;
}

} // namespace sheath::rewrite::migrate
