#include "codegen/cpu/loop_invariants.hpp"

#include "codegen/cpu/traps.hpp"

#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::cpu {
namespace {

bool is_worth_trying(const llvm::Loop &loop) {
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm() || loop.getExitingBlock() != loop.getLoopLatch())
    return false;
  bool has_invariant_load = false;
  for (const llvm::BasicBlock *block : loop.blocks()) {
    for (const llvm::Instruction &each : *block) {
      const bool is_invariant = loop.hasLoopInvariantOperands(&each);
      if (each.mayHaveSideEffects() && !(is_invariant && trap_condition(each) != nullptr))
        return false;
      has_invariant_load |= is_invariant && llvm::isa<llvm::LoadInst>(each);
    }
  }
  return has_invariant_load;
}

class hoister {
public:
  hoister(llvm::Loop &loop, const llvm::DominatorTree &dominators)
      : loop_(loop), dominators_(dominators), entrance_(loop.getLoopPreheader()->getTerminator()) {}

  /// Blocks must come after their predecessors. Returns whether anything has moved.
  bool hoist_from(llvm::BasicBlock &block) {
    llvm::Value *condition = condition_for(block);
    conditions_[&block] = condition;
    llvm::Instruction *end = nullptr;
    for (llvm::Instruction &each : llvm::make_early_inc_range(block)) {
      if (condition == nullptr || llvm::isa<llvm::PHINode>(each) || each.isTerminator() ||
          !loop_.hasLoopInvariantOperands(&each))
        continue;
      end = end != nullptr ? end : llvm::SplitBlockAndInsertIfThen(condition, entrance_->getIterator(), false);
      each.moveBefore(end->getIterator());
    }
    if (end != nullptr)
      pass_on_values(*end->getParent());
    return end != nullptr;
  }

private:
  /// Whether `block` runs, if that is the same in every round. Null otherwise.
  llvm::Value *condition_for(llvm::BasicBlock &block) {
    llvm::IRBuilder<> builder(entrance_);
    if (dominators_.dominates(&block, loop_.getLoopLatch()))
      return builder.getTrue();
    llvm::Value *runs = builder.getFalse();
    for (llvm::BasicBlock *from : llvm::predecessors(&block)) {
      const auto *branch = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
      llvm::Value *comes = conditions_.lookup(from);
      if (comes == nullptr || branch == nullptr || !loop_.hasLoopInvariantOperands(branch))
        return nullptr;
      if (from->getUniqueSuccessor() == nullptr)
        comes = builder.CreateLogicalAnd(comes, branch->getSuccessor(0) == &block
                                                    ? branch->getCondition()
                                                    : builder.CreateNot(branch->getCondition()));
      runs = builder.CreateOr(runs, comes);
    }
    return runs;
  }

  void pass_on_values(llvm::BasicBlock &guarded) {
    llvm::IRBuilder<> builder(entrance_);
    for (llvm::Instruction &each : guarded) {
      if (!each.isUsedOutsideOfBlock(&guarded))
        continue;
      llvm::PHINode *value = builder.CreatePHI(each.getType(), 2);
      each.replaceUsesOutsideBlock(value, &guarded);
      value->addIncoming(&each, &guarded);
      value->addIncoming(llvm::PoisonValue::get(each.getType()), guarded.getSinglePredecessor());
    }
  }

  llvm::Loop &loop_;
  const llvm::DominatorTree &dominators_;
  llvm::Instruction *entrance_;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::Value *> conditions_;
};

} // namespace

bool hoist_guarded_invariants(llvm::Function &item) {
  const llvm::DominatorTree dominators(item);
  const llvm::LoopInfo loops(dominators);
  bool has_moved = false;
  for (llvm::Loop *loop : loops.getLoopsInPreorder()) {
    if (!is_worth_trying(*loop))
      continue;
    llvm::LoopBlocksRPO blocks(loop);
    blocks.perform(&loops);
    hoister mover(*loop, dominators);
    for (llvm::BasicBlock *block : blocks)
      has_moved |= mover.hoist_from(*block);
  }
  return has_moved;
}

} // namespace sheath::codegen::cpu
