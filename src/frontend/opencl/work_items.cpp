// Ids, barriers and collectives. A launch has no global offset, and its groups are all of one size.
#include "frontend/opencl/lower.hpp"

namespace sheath::frontend::opencl {
namespace {

using ir::builtin;
using along = llvm::Value *(*)(call_site &, unsigned axis);

template <builtin which>
llvm::Value *read(call_site &site, unsigned axis) {
  return site.CreateZExt(site.builtin(which, site.getInt32(axis)), site.getInt64Ty());
}

llvm::Value *global_size(call_site &site, unsigned axis) {
  llvm::Value *groups = read<builtin::group_count>(site, axis);
  return site.CreateMul(groups, read<builtin::local_size>(site, axis));
}

llvm::Value *global_id(call_site &site, unsigned axis) {
  llvm::Value *group = read<builtin::group_id>(site, axis);
  llvm::Value *first = site.CreateMul(group, read<builtin::local_size>(site, axis));
  return site.CreateAdd(first, read<builtin::local_id>(site, axis));
}

/// Asks along the axis that the call names. Past the third axis the answer is `beyond`.
template <along ask, unsigned beyond>
llvm::Value *by_axis(call_site &site) {
  llvm::Value *answer = site.getInt64(beyond);
  if (const auto *axis = llvm::dyn_cast<llvm::ConstantInt>(site.argument(0)))
    return axis->getZExtValue() < 3 ? ask(site, axis->getZExtValue()) : answer;
  for (const unsigned axis : {2, 1, 0}) {
    llvm::Value *is_named = site.CreateICmpEQ(site.argument(0), site.getInt32(axis));
    answer = site.CreateSelect(is_named, ask(site, axis), answer);
  }
  return answer;
}

template <along id, along size>
llvm::Value *linear(call_site &site) {
  llvm::Value *place = id(site, 2);
  for (const unsigned axis : {1, 0}) {
    place = site.CreateMul(place, size(site, axis));
    place = site.CreateAdd(place, id(site, axis));
  }
  return place;
}

/// CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE are the kernel IR's bits. Images count as global memory, so one that
/// orders them alone is not modelled.
llvm::Value *barrier(call_site &site) {
  constexpr unsigned image_fence = 4;
  const auto *flags = llvm::dyn_cast<llvm::ConstantInt>(site.argument(0));
  if (flags != nullptr && (flags->getZExtValue() & (image_fence | abi::fence_global)) == image_fence)
    return nullptr;
  // Nor is a scope that may be narrower than the group.
  constexpr unsigned group_scope = 1, all_devices_scope = 3;
  if (site.call.arg_size() > 1) {
    const auto *scope = llvm::dyn_cast<llvm::ConstantInt>(site.argument(1));
    if (scope == nullptr || scope->getZExtValue() < group_scope || scope->getZExtValue() > all_devices_scope)
      return nullptr;
  }
  return site.builtin(builtin::barrier, site.CreateAnd(site.argument(0), abi::fence_all));
}

llvm::Value *fence(call_site &site) { return site.fence(llvm::AtomicOrdering::AcquireRelease, abi::scope::device); }

template <bool needs_all>
llvm::Value *vote(call_site &site) {
  site.barrier(0);
  llvm::Value *counted = needs_all ? site.CreateIsNull(site.argument(0)) : site.argument(0);
  llvm::Value *count = site.builtin(builtin::tally, site.truth(counted));
  return site.truth(needs_all ? site.CreateIsNull(count) : count);
}

constexpr lowering_row functions[] = {
    {"get_local_id", by_axis<read<builtin::local_id>, 0>},
    {"get_local_size", by_axis<read<builtin::local_size>, 1>},
    {"get_enqueued_local_size", by_axis<read<builtin::local_size>, 1>},
    {"get_group_id", by_axis<read<builtin::group_id>, 0>},
    {"get_num_groups", by_axis<read<builtin::group_count>, 1>},
    {"get_global_id", by_axis<global_id, 0>},
    {"get_global_size", by_axis<global_size, 1>},
    {"get_global_offset", [](call_site &s) -> llvm::Value * { return s.getInt64(0); }},
    {"get_local_linear_id", linear<read<builtin::local_id>, read<builtin::local_size>>},
    {"get_global_linear_id", linear<global_id, global_size>},
    {"get_work_dim", [](call_site &s) { return s.opaque(ir::opaque::pure); }},
    {"barrier", barrier},
    {"work_group_barrier", barrier},
    {"mem_fence", fence},
    {"read_mem_fence", fence},
    {"write_mem_fence", fence},
    {"atomic_work_item_fence", fence},
    {"work_group_all", vote<true>},
    {"work_group_any", vote<false>},
};

} // namespace

llvm::Value *lower_work_item(call_site &site) {
  const llvm::StringRef name = site.name;
  if (name == "work_group_broadcast" || name.starts_with("work_group_reduce_") ||
      name.starts_with("work_group_scan_")) {
    site.barrier(0); // every work-item must come here, but no memory is ordered
    return site.opaque(ir::opaque::arbitrary);
  }
  // How a group is divided into sub-groups is the device's choice.
  if (name.contains("sub_group") && name != "sub_group_barrier" &&
      llvm::none_of(site.call.args(), [](const llvm::Value *each) { return each->getType()->isPointerTy(); }))
    return site.opaque(ir::opaque::arbitrary);
  return lower_by(functions, name, site);
}

} // namespace sheath::frontend::opencl
