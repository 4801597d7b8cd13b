#include "ir/hierarchy/leader.hpp"

#include "ir/builtins.hpp"
#include "ir/hierarchy/variables.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace sheath::ir {
namespace {

/// What the group's scope has done to memory since the last barrier, as a set of bits.
enum use : unsigned { leader_reads = 1, leader_writes = 2, all_read = 4 };

/// What ends the launch, or states a fact, is for every work-item.
bool is_for_all(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return instruction.isTerminator() || builtin_of(instruction) || !mark_of(instruction).empty() ||
         (call != nullptr && (call->doesNotReturn() || llvm::isa<llvm::NoAliasScopeDeclInst>(call)));
}

bool has_effect(const llvm::Instruction &instruction) {
  return !is_for_all(instruction) && (instruction.mayWriteToMemory() || instruction.isAtomic());
}

class group_scope {
public:
  explicit group_scope(llvm::Function &kernel) : kernel_(kernel), scopes_(kernel) {}

  void run_once() {
    llvm::Value *is_leader = test_for_leader();
    leave_loops_to_leader(is_leader);
    find_common_values();
    for (llvm::Instruction &instruction : llvm::instructions(kernel_))
      if (is_passed_by_all(instruction) && !common_.contains(&instruction) && may_do_harm(instruction))
        leaders_.insert(&instruction);
    add_barriers();
    for (llvm::Instruction *each : leaders_)
      leave_to_leader(*each, is_leader);
  }

private:
  /// The other work-items compute the rest too, but from zeros, and to no end.
  static bool may_do_harm(const llvm::Instruction &instruction) {
    return !llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction) &&
           (instruction.mayReadOrWriteMemory() || !llvm::isSafeToSpeculativelyExecute(&instruction));
  }

  bool is_passed_by_all(const llvm::Instruction &instruction) const {
    return !scopes_.contains(&instruction) && !leaders_blocks_.contains(instruction.getParent());
  }

  /// The others need not go round a loop that has effects and no work for them.
  void leave_loops_to_leader(llvm::Value *is_leader) {
    llvm::DominatorTree dominators(kernel_);
    llvm::LoopInfo loops(dominators);
    const auto has = [](const llvm::Loop &loop, auto is_wanted) {
      return llvm::any_of(loop.blocks(),
                          [&](const llvm::BasicBlock *block) { return llvm::any_of(*block, is_wanted); });
    };
    llvm::SmallVector<llvm::Loop *> chosen;
    for (llvm::Loop *loop : loops.getLoopsInPreorder()) {
      if (has(*loop, [&](const llvm::Instruction &each) { return !is_passed_by_all(each); }) ||
          !has(*loop, has_effect) || loop->getUniqueExitBlock() == nullptr ||
          llvm::any_of(chosen, [&](const llvm::Loop *outer) { return outer->contains(loop); }))
        continue;
      if (loop->getLoopPreheader() == nullptr)
        llvm::InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false);
      llvm::formDedicatedExitBlocks(loop, &dominators, &loops, nullptr, false);
      llvm::formLCSSARecursively(*loop, dominators, &loops, nullptr);
      chosen.push_back(loop);
    }
    for (const llvm::Loop *loop : chosen)
      leave_to_leader(*loop, is_leader);
  }

  void leave_to_leader(const llvm::Loop &loop, llvm::Value *is_leader) {
    llvm::BasicBlock *last = loop.getUniqueExitBlock();
    llvm::BasicBlock *after = last->splitBasicBlock(last->getFirstNonPHIIt());
    llvm::BasicBlock *before = loop.getLoopPreheader();
    llvm::BasicBlock *first = before->splitBasicBlock(before->getTerminator());
    llvm::ReplaceInstWithInst(before->getTerminator(), llvm::BranchInst::Create(first, after, is_leader));
    for (llvm::PHINode &result : last->phis())
      broadcast(result, *last->getTerminator(), after->front());
    leaders_blocks_.insert_range(loop.blocks());
    leaders_blocks_.insert_range(std::array{first, last});
    loop_starts_.insert(first);
  }

  void find_common_values() {
    for (llvm::Instruction &instruction : llvm::instructions(kernel_))
      if (scopes_.contains(&instruction) || (is_passed_by_all(instruction) && is_for_all(instruction)))
        common_.insert(&instruction);
    for (std::size_t next = 0; next < common_.size(); ++next) { // it grows meanwhile
      for (llvm::Use &operand : common_[next]->operands()) {
        auto *source = llvm::dyn_cast<llvm::Instruction>(operand.get());
        if (source != nullptr && !common_.contains(source) && has_effect(*source))
          common_.insert(broadcast(*source, *source->getNextNode(), *source->getNextNode()));
        else if (source != nullptr)
          common_.insert(source);
      }
    }
  }

  /// The leader's result, such as an atomic's, reaches the others through local memory.
  llvm::LoadInst *broadcast(llvm::Instruction &source, llvm::Instruction &store_before,
                            llvm::Instruction &load_before) {
    llvm::Constant *place = make_shared(*kernel_.getParent(), source.getType(),
                                        kernel_.getDataLayout().getABITypeAlign(source.getType()), "result");
    llvm::StoreInst *store = llvm::IRBuilder<>(&store_before).CreateStore(&source, place);
    llvm::LoadInst *copy = llvm::IRBuilder<>(&load_before).CreateLoad(source.getType(), place);
    source.replaceUsesWithIf(copy, [&](const llvm::Use &use) { return use.getUser() != store; });
    return copy;
  }

  /// Gives the uses after a block from those before it, and notes where they need a barrier.
  unsigned pass_through(llvm::BasicBlock &block, unsigned uses) {
    for (llvm::Instruction &instruction : block) {
      const bool starts_loop = instruction.isTerminator() && llvm::any_of(llvm::successors(&block), [&](auto *next) {
                                 return loop_starts_.contains(next);
                               });
      if (!is_passed_by_all(instruction) || (is_for_all(instruction) && mark_of(instruction).empty() && !starts_loop))
        continue;
      const bool is_leaders = leaders_.contains(&instruction);
      unsigned own = 0;
      unsigned conflicts = 0;
      if (mark_of(instruction) == "begin") {
        conflicts = leader_reads | leader_writes | all_read;
      } else if (mark_of(instruction) == "end") {
        barriers_.insert(&instruction);
      } else if (starts_loop || has_effect(instruction)) {
        own = leader_writes;
        conflicts = all_read;
      } else if (instruction.mayReadFromMemory() && mark_of(instruction).empty()) {
        own = is_leaders ? leader_reads : all_read;
        conflicts = is_leaders ? 0U : leader_writes;
      }
      if ((uses & conflicts) != 0)
        barriers_.insert(&instruction);
      uses = (barriers_.contains(&instruction) ? 0 : uses) | own;
    }
    return uses;
  }

  void add_barriers() {
    llvm::DenseMap<const llvm::BasicBlock *, unsigned> before;
    const llvm::ReversePostOrderTraversal<llvm::Function *> blocks(&kernel_);
    for (bool grows = true; std::exchange(grows, false);) {
      for (llvm::BasicBlock *block : blocks) {
        const unsigned after = pass_through(*block, before[block]);
        for (const llvm::BasicBlock *next : llvm::successors(block))
          grows |= (after & ~std::exchange(before[next], before[next] | after)) != 0;
      }
    }
    for (llvm::Instruction *each : barriers_) {
      llvm::IRBuilder<> builder(each);
      if (!llvm::isa_and_present<llvm::ReturnInst>(each->getNextNode()) || mark_of(*each).empty())
        call(builder, builtin::barrier, builder.getInt32(abi::fence_all));
    }
  }

  /// The axes are those that the kernel's marks of sizes name.
  llvm::Value *test_for_leader() {
    llvm::IRBuilder<> builder(&*kernel_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    llvm::SmallVector<llvm::Value *, 3> axes;
    for (llvm::Instruction &instruction : llvm::instructions(kernel_))
      if (mark_of(instruction) == "size")
        axes.push_back(instruction.getOperand(0));
    for (llvm::Value *&each : axes)
      each = builder.CreateIsNull(call(builder, builtin::local_id, each));
    return builder.CreateAnd(axes);
  }

  static void leave_to_leader(llvm::Instruction &instruction, llvm::Value *is_leader) {
    llvm::BasicBlock *others = instruction.getParent();
    llvm::Instruction *end = llvm::SplitBlockAndInsertIfThen(is_leader, &instruction, false);
    llvm::BasicBlock *after = instruction.getParent();
    instruction.moveBefore(end->getIterator());
    if (instruction.use_empty())
      return;
    llvm::PHINode *result = llvm::PHINode::Create(instruction.getType(), 2, "", after->begin());
    instruction.replaceAllUsesWith(result);
    result->addIncoming(&instruction, instruction.getParent());
    result->addIncoming(llvm::Constant::getNullValue(instruction.getType()), others);
  }

  llvm::Function &kernel_;
  item_scopes scopes_;
  llvm::DenseSet<const llvm::BasicBlock *> leaders_blocks_; ///< of the loops that only the first work-item runs
  llvm::DenseSet<const llvm::BasicBlock *> loop_starts_;
  llvm::SetVector<llvm::Instruction *> common_;   ///< what every work-item runs, and gets right
  llvm::SetVector<llvm::Instruction *> leaders_;  ///< what only the first runs
  llvm::SetVector<llvm::Instruction *> barriers_; ///< what must have a barrier before it
};

} // namespace

void run_group_scope_once(llvm::Function &kernel) {
  llvm::BasicBlock &entry = kernel.getEntryBlock(); // splitting it must leave every variable there
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(entry))
    if (llvm::isa<llvm::AllocaInst>(instruction) && &instruction != &entry.front())
      instruction.moveBefore(entry.begin());
  group_scope(kernel).run_once();
}

} // namespace sheath::ir
