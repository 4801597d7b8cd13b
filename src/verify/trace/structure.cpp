#include "verify/trace/structure.hpp"

#include "ir/builtins.hpp"
#include "ir/undefined.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::verify {
namespace {

void add_with_operands(const llvm::Value *root, llvm::DenseSet<const llvm::Value *> &found) {
  llvm::SmallVector<const llvm::Value *> pending{root};
  while (!pending.empty()) {
    const llvm::Value *value = pending.pop_back_val();
    if (const auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
        instruction != nullptr && found.insert(value).second)
      llvm::append_range(pending, instruction->operand_values());
  }
}

/// The operands that say which memory an instruction touches.
llvm::SmallVector<const llvm::Value *, 4> addressing_operands(const llvm::Instruction &instruction) {
  if (const llvm::Value *address = llvm::getLoadStorePointerOperand(&instruction))
    return {address};
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
    return {instruction.getOperand(0)};
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      call != nullptr && !call->onlyAccessesInaccessibleMemory() && !call->isLifetimeStartOrEnd())
    return llvm::SmallVector<const llvm::Value *, 4>(call->args());
  return {};
}

} // namespace

bool is_trap(const llvm::BasicBlock &block) {
  const auto is_harmless = [](const llvm::Instruction &instruction) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return !instruction.mayReadOrWriteMemory() ||
           (call != nullptr && (call->doesNotReturn() || call->onlyAccessesInaccessibleMemory()));
  };
  return llvm::isa<llvm::UnreachableInst>(block.getTerminator()) && llvm::all_of(block, is_harmless);
}

structure::structure(llvm::Function &function, const trace_options &how) : dominators_(function) {
  loops = std::make_shared<llvm::LoopInfo>(dominators_);
  llvm::ReversePostOrderTraversal<const llvm::Function *> order(&function);
  is_reducible = !llvm::containsIrreducibleCFG<const llvm::BasicBlock *>(order, *loops);
  for (const llvm::BasicBlock *block : order) {
    members_[region_of(*block)].push_back(block);
    if (loops->isLoopHeader(block))
      members_[loops->getLoopFor(block)].push_back(block);
  }
  find_relevant(function, how);
}

/// The loop in whose iteration a block is entered.
const llvm::Loop *structure::region_of(const llvm::BasicBlock &block) const {
  const llvm::Loop *loop = loops->getLoopFor(&block);
  return loops->isLoopHeader(&block) ? loop->getParentLoop() : loop;
}

void structure::find_relevant(const llvm::Function &function, const trace_options &how) {
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    const std::optional<ir::builtin> called = ir::builtin_of(instruction);
    const bool is_annotation = called == ir::builtin::precondition || called == ir::builtin::assumption;
    has_sub_group_barrier |= called == ir::builtin::sub_group_barrier;
    has_annotations |= is_annotation;
    if (is_annotation || instruction.isTerminator())
      add_with_operands(&instruction, relevant_);
    if (how.only_annotations)
      continue;
    for (const llvm::Value *operand : addressing_operands(instruction)) {
      add_with_operands(operand, relevant_);
      add_with_operands(operand, addressing_);
    }
    if (how.with_obligations &&
        ir::may_be_undefined(instruction)) // a shift or an unsigned division takes any left operand
      add_with_operands(instruction.isShift() || instruction.getOpcode() == llvm::Instruction::UDiv ||
                                instruction.getOpcode() == llvm::Instruction::URem
                            ? instruction.getOperand(1)
                            : &instruction,
                        relevant_);
    if (how.with_obligations && (called == ir::builtin::shuffle || called == ir::builtin::ballot))
      add_with_operands(instruction.getOperand(0), relevant_);
    if (how.with_stored_values && llvm::isa<llvm::StoreInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
      for (const llvm::Value *operand : instruction.operand_values())
        add_with_operands(operand, relevant_);
  }
}

const llvm::BasicBlock *structure::equivalent_of(const llvm::BasicBlock &block) {
  const auto [known, is_new] = equivalents_.try_emplace(&block);
  if (!is_new || block.isEntryBlock() || is_trap(block))
    return known->second;
  const llvm::Loop *region = region_of(block);
  const llvm::DomTreeNode *above = dominators_.getNode(&block)->getIDom();
  while (loops->getLoopFor(above->getBlock()) != region)
    above = above->getIDom();

  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> seen{&block};
  llvm::SmallVector<const llvm::BasicBlock *> pending{above->getBlock()};
  while (!pending.empty()) {
    const llvm::BasicBlock *at = pending.pop_back_val();
    if (llvm::succ_empty(at))
      return nullptr;
    for (const llvm::BasicBlock *next : llvm::successors(at)) {
      if (is_trap(*next))
        continue;
      if (region != nullptr && (next == region->getHeader() || !region->contains(next)))
        return nullptr;
      if (seen.insert(next).second)
        pending.push_back(next);
    }
  }
  // A loop that cannot be left is not a way to the block.
  const auto is_endless = [&](const llvm::BasicBlock *at) {
    return at != &block && loops->isLoopHeader(at) && loops->getLoopFor(at)->hasNoExitBlocks();
  };
  return known->second = llvm::any_of(seen, is_endless) ? nullptr : above->getBlock();
}

std::vector<const llvm::Instruction *> structure::results_of(const llvm::Loop &loop) const {
  const auto is_outside = [&](const llvm::User *user) { return !loop.contains(llvm::cast<llvm::Instruction>(user)); };
  std::vector<const llvm::Instruction *> results;
  for (const llvm::BasicBlock *block : loop.blocks())
    for (const llvm::Instruction &instruction : *block)
      if (matters(instruction) && llvm::any_of(instruction.users(), is_outside))
        results.push_back(&instruction);
  return results;
}

} // namespace sheath::verify
