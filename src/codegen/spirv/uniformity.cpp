// Follows what may differ between the work-items of a group, through values and through branches.
#include "codegen/cpu/waits.hpp"
#include "codegen/cpu/work_item.hpp"
#include "codegen/spirv/passes.hpp"

#include <llvm/Analysis/PostDominators.h>

namespace sheath::codegen::spirv {
namespace {

bool differs_by_itself(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return llvm::isa<llvm::AllocaInst>(instruction) || instruction.isAtomic() || instruction.isVolatile() ||
         (call != nullptr && !call->doesNotAccessMemory());
}

using block_set = llvm::SetVector<llvm::BasicBlock *>;

/// The blocks on the ways from a branch to where they all meet again, which is left out.
block_set ways_from(llvm::BasicBlock &start, const llvm::PostDominatorTree &after, llvm::BasicBlock *&meeting) {
  const llvm::DomTreeNode *node = after.getNode(&start);
  meeting = node != nullptr && node->getIDom() != nullptr ? node->getIDom()->getBlock() : nullptr;
  block_set between;
  for (std::size_t next = 0; next <= between.size(); ++next) // the set grows meanwhile
    for (llvm::BasicBlock *each : llvm::successors(next == 0 ? &start : between[next - 1]))
      if (each != meeting)
        between.insert(each);
  return between;
}

/// The blocks that only some work-items may run.
llvm::DenseSet<const llvm::BasicBlock *> partial_blocks(llvm::Function &item) {
  const llvm::PostDominatorTree after(item);
  llvm::SetVector<llvm::Value *> differing;
  for (unsigned axis = 0; axis < 3; ++axis)
    differing.insert(item.getArg(cpu::item_parameter::local_id + axis));
  differing.insert(item.getArg(cpu::item_parameter::local_number));
  differing.insert_range(
      llvm::make_pointer_range(llvm::make_filter_range(llvm::instructions(item), differs_by_itself)));

  llvm::DenseSet<const llvm::BasicBlock *> partial;
  for (std::size_t next = 0; next < differing.size();) {
    llvm::Value *value = differing[next++];
    differing.insert_range(value->users());
    // A branch in a partial block is among the ways of another, which meet no sooner than its own.
    auto *branch = llvm::dyn_cast<llvm::Instruction>(value);
    if (branch == nullptr || !branch->isTerminator() || partial.contains(branch->getParent()))
      continue;
    llvm::BasicBlock *meeting = nullptr;
    for (llvm::BasicBlock *block : ways_from(*branch->getParent(), after, meeting))
      if (partial.insert(block).second)
        differing.insert_range(llvm::make_pointer_range(*block));
    if (meeting != nullptr)
      differing.insert_range(llvm::make_pointer_range(meeting->phis()));
  }
  return partial;
}

} // namespace

bool has_uniform_waits(llvm::Function &item) {
  const std::vector<llvm::CallInst *> waits = cpu::waits_of(item);
  if (waits.empty())
    return true;
  const llvm::DenseSet<const llvm::BasicBlock *> partial = partial_blocks(item);
  return llvm::none_of(waits, [&](const llvm::CallInst *wait) {
    return llvm::is_contained({abi::wait_kind::gathering, abi::wait_kind::turn}, *cpu::wait_of(*wait)) ||
           partial.contains(wait->getParent());
  });
}

} // namespace sheath::codegen::spirv
