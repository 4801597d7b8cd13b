// What LLVM would do for checks and their loops, if it knew what they are.
#include "codegen/guards/gpu_checks.hpp"
#include "codegen/loop_analyses.hpp"
#include "ir/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Transforms/Utils/Local.h>

namespace sheath::codegen::guards {
namespace {

/// A check that the first round is sure to make, and that is the same in every round, is made before the loop.
bool hoist_checks(llvm::Loop &loop) {
  llvm::BasicBlock *before = loop.getLoopPreheader();
  if (before == nullptr)
    return false;
  bool has_moved = false, unused = false;
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(*loop.getHeader())) {
    if (!is_gpu_check(instruction)) {
      if (!llvm::isGuaranteedToTransferExecutionToSuccessor(&instruction))
        break;
    } else if (llvm::all_of(instruction.operand_values(),
                            [&](llvm::Value *operand) { return loop.makeLoopInvariant(operand, unused); })) {
      instruction.moveBefore(before->getTerminator()->getIterator());
      has_moved = true;
    }
  }
  return has_moved;
}

void set_volatile(llvm::Value *access, bool is_volatile) {
  if (auto *load = llvm::dyn_cast_if_present<llvm::LoadInst>(access))
    load->setVolatile(is_volatile);
  else if (auto *store = llvm::dyn_cast_if_present<llvm::StoreInst>(access))
    store->setVolatile(is_volatile);
}

/// The loads and stores that a check in their nest of loops may be for.
std::vector<llvm::WeakVH> guarded_in(const llvm::Loop &nest) {
  llvm::SmallVector<memory_key> keys;
  for (const llvm::BasicBlock *block : nest.blocks())
    for (const llvm::Instruction &instruction : *block)
      if (const std::optional<gpu_check> check = as_gpu_check(instruction))
        if (!llvm::is_contained(keys, check->key()))
          keys.push_back(check->key());
  std::vector<llvm::WeakVH> found;
  for (llvm::BasicBlock *block : nest.blocks())
    for (llvm::Instruction &instruction : *block)
      if (const llvm::Value *address = llvm::getLoadStorePointerOperand(&instruction))
        if (!instruction.isVolatile() &&
            llvm::any_of(keys, [&](memory_key key) { return key.may_be(key_of(*address)); }))
          found.emplace_back(&instruction);
  return found;
}

/// LLVM takes no access out of a loop from behind a call that may not return. So the checks are said to return, for
/// the time of one pass, during which the accesses that depend on them are volatile.
void hoist_other_accesses(llvm::Function &entry, const llvm::LoopInfo &loops, ir::pass_runner &passes) {
  std::vector<llvm::WeakVH> pinned;
  for (const llvm::Loop *nest : loops)
    llvm::append_range(pinned, guarded_in(*nest));
  std::vector<gpu_check> checks = gpu_checks_of(entry);
  llvm::erase_if(checks, [&](gpu_check each) { return loops.getLoopFor(each.call->getParent()) == nullptr; });
  if (checks.empty())
    return;
  for (llvm::Value *access : pinned)
    set_volatile(access, true);
  for (const gpu_check &each : checks)
    each.call->addFnAttr(llvm::Attribute::WillReturn);
  passes.run(entry, "loop-mssa(licm)");
  for (const gpu_check &each : gpu_checks_of(entry))
    each.call->removeFnAttr(llvm::Attribute::WillReturn);
  for (llvm::Value *access : pinned)
    set_volatile(access, false);
}

} // namespace

void erase_needless_checks(llvm::Function &entry) {
  loop_analyses known(entry);
  const auto range_of = [&](llvm::Value *value) {
    return known.evolution.getUnsignedRange(known.evolution.getSCEV(value));
  };
  llvm::DenseMap<std::tuple<llvm::Value *, llvm::Value *, std::int32_t>, llvm::SmallVector<llvm::CallInst *, 1>> made;
  std::vector<llvm::CallInst *> needless;
  for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&entry)) {
    for (const llvm::Instruction &instruction : *block) {
      const std::optional<gpu_check> check = as_gpu_check(instruction);
      if (!check)
        continue;
      auto &same = made[{check->value(), check->limit(), check->key().value}];
      const auto comes_first = [&](llvm::CallInst *other) { return known.dominators.dominates(other, check->call); };
      const bool passes = llvm::isa<llvm::ConstantInt>(check->limit()) &&
                          range_of(check->value()).icmp(llvm::CmpInst::ICMP_ULT, range_of(check->limit()));
      if (passes || llvm::any_of(same, comes_first))
        needless.push_back(check->call);
      else
        same.push_back(check->call);
    }
  }
  for (llvm::CallInst *call : needless) {
    const llvm::WeakVH value = call->getArgOperand(0);
    call->eraseFromParent();
    llvm::RecursivelyDeleteTriviallyDeadInstructions(value);
  }
}

void simplify_gpu_checks(llvm::Function &entry, ir::pass_runner &passes) {
  if (gpu_checks_of(entry).empty())
    return;
  passes.run(entry, "early-cse<memssa>,loop-simplify");
  erase_needless_checks(entry);
  // An index may be loaded through a pointer that is checked itself.
  for (unsigned round = 0; round < 2; ++round) {
    const llvm::DominatorTree dominators(entry);
    const llvm::LoopInfo loops(dominators);
    bool has_moved = false;
    const auto outermost_first = loops.getLoopsInPreorder();
    for (llvm::Loop *loop : llvm::reverse(outermost_first))
      has_moved |= hoist_checks(*loop);
    if (has_moved || round == 0)
      hoist_other_accesses(entry, loops, passes);
  }
}

} // namespace sheath::codegen::guards
