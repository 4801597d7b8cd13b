// The language of kernels, and what they call.
#include "rewrite/migrate/arithmetic_mappings.hpp"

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
      {"__CUDACC_VER_MINOR__", name, "9"},
      {"__CUDACC_VER_BUILD__", name, "0"},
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
      {"__uni_sync", call, "sheath::same_in_lanes($W, $*)"},
      {"__match_any_sync", call, "sheath::match_lanes($W, $*)"},
      {"__match_all_sync", call, "sheath::match_all_lanes($W, $*)"},
      {"__activemask", call, "sheath::active_lanes($W)", 0, 0},
      {"__ballot", call, "sheath::ballot($W, sheath::active_lanes($W), $*)"},
      {"__any", call, "sheath::any_lane($W, sheath::active_lanes($W), $*)"},
      {"__all", call, "sheath::all_lanes($W, sheath::active_lanes($W), $*)"},
      {"cooperative_groups", name, "sheath::groups"},
      {"this_thread_block", call, "sheath::groups::this_thread_block($W)", 0, 0},
      {"this_thread_block", call, "sheath::groups::this_thread_block($W, $0)", 1, 1},
      {"coalesced_threads", call, "sheath::groups::coalesced_threads($W)", 0, 0},
      {"this_grid", call, "sheath::groups::this_grid($I)", 0, 0},
  };
  for (const std::string way : {"", "_up", "_down", "_xor"}) {
    all.push_back({"__shfl" + way + "_sync", call, "sheath::shuffle" + way + "($W, $*)"});
    all.push_back({"__shfl" + way, call, "sheath::shuffle" + way + "($W, sheath::active_lanes($W), $*)"});
  }
  const std::pair<std::string, std::string> reductions[] = {{"add", "plus"},    {"min", "minimum"}, {"max", "maximum"},
                                                            {"and", "bit_and"}, {"or", "bit_or"},   {"xor", "bit_xor"}};
  for (const auto &[theirs, ours] : reductions)
    all.push_back({"__reduce_" + theirs + "_sync", call, "sheath::reduce_lanes<sycl::" + ours + ">($W, $*)"});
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

  const std::string object = "sheath::atomic<sycl::memory_scope::system>($0).";
  all.push_back({"__nv_atomic_load_n", call, object + "load($1)", 2, 2});
  all.push_back({"__nv_atomic_load_n", call, object + "load($1-2)", 3, 3});
  for (const llvm::StringRef op : llvm::split("store_n exchange_n fetch_add fetch_sub fetch_min fetch_max fetch_and "
                                              "fetch_or fetch_xor",
                                              ' ')) {
    const std::string method = op.drop_back(op.ends_with("_n") ? 2 : 0).str();
    all.push_back({"__nv_atomic_" + op.str(), call, object + method + "($1-2)", 3, 3});
    all.push_back({"__nv_atomic_" + op.str(), call, object + method + "($1-3)", 4, 4});
  }
  all.push_back({"__nv_atomic_thread_fence", call, "sycl::atomic_fence($0, sycl::memory_scope::system)", 1, 1});
  all.push_back({"__nv_atomic_thread_fence", call, "sycl::atomic_fence($*)", 2, 2});
  all.push_back({"__NV_ATOMIC_CONSUME", name, "sycl::memory_order::acquire"});
  for (const llvm::StringRef order : {"acquire", "relaxed", "release", "acq_rel", "seq_cst"})
    all.push_back({"__NV_ATOMIC_" + order.upper(), name, "sycl::memory_order::" + order.str()});
  using pair = std::pair<std::string, std::string>;
  for (const auto &[theirs, ours] :
       {pair{"THREAD", "work_item"}, {"BLOCK", "work_group"}, {"DEVICE", "device"}, {"SYSTEM", "system"}})
    all.push_back({"__NV_THREAD_SCOPE_" + theirs, name, "sycl::memory_scope::" + ours});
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

/// Whether the program has managed memory, and a word by which its host may apply atomics to that.
bool shares_atomics(const llvm::StringSet<> &words) {
  const auto is_hosts = [](llvm::StringRef word) {
    return word == "atomic" || word == "atomic_ref" || word.starts_with("atomic_fetch_") ||
           word.starts_with("__atomic_") || (word.starts_with("__sync_") && word != "__sync_synchronize");
  };
  return (words.contains("cudaMallocManaged") || words.contains("__managed__")) && llvm::any_of(words.keys(), is_hosts);
}

rows shared_atomics() {
  constexpr llvm::StringRef system = "<sycl::memory_scope::system>";
  rows all = atomics();
  std::erase_if(all, [&](const mapping &each) { return !llvm::StringRef(each.text).contains(system); });
  for (mapping &each : all)
    each.text.replace(each.text.find(system), system.size(), "<sheath::with_host>");
  return all;
}

} // namespace

std::vector<mapping_table> device_mappings() {
  return {
      {"Qualifiers", "SYCL has no qualifiers for host and device", qualifiers()},
      {"Indices", "ids and sizes come from the work-item, as 32-bit unsigned values with x fastest", indices()},
      {"Barriers and warps", "a block is a work-group, and a warp a sub-group of 32", collectives()},
      {"Atomics", "an atomic is a relaxed sycl::atomic_ref", atomics()},
      {"Atomics where the host may apply its own to managed memory",
       "the program checks at its start that the device shares atomics with the host", shared_atomics(),
       shares_atomics},
      {"Functions", "a kernel calls SYCL's function, with the conversions that CUDA's made", function_mappings()},
      {"Integer intrinsics", "the intrinsic is written with SYCL's integer functions", integer_mappings()},
      {"Packed integers", "each part of the word is computed by itself", packed_mappings()},
      {"Floating-point intrinsics", "the intrinsic is written with SYCL's maths", real_mappings()},
      {"Half and bfloat16", "16-bit numbers are the portable header's", narrow_mappings()},
      {"8-bit reals", "8-bit numbers are the portable header's", byte_real_mappings()},
      {"Complex numbers", "a complex number is a pair", complex_numbers()},
      {"Vector types", "vectors keep CUDA's layout", vectors()},
  };
}

} // namespace sheath::rewrite::migrate
