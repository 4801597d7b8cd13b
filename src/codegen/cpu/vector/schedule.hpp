// The order in which a gang runs a function's blocks when its lanes take different branches.
//
// Blocks stand in one line, with every edge but a loop's back edge going forwards. Lanes that branch to a later block
// are pending there, and the gang always goes to the first block that may have some. Where no lanes are pending, that
// is the branch's own target, so uniform control flow stays as it is.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace sheath::codegen::cpu {

/// Needs a reducible function whose loops are in LLVM's simplified form.
class schedule {
public:
  using divergence_test = llvm::function_ref<bool(const llvm::BasicBlock &)>;

  schedule(llvm::Function &function, const llvm::DominatorTree &dominators, const llvm::LoopInfo &loops);

  /// Works out where lanes may be pending, given the blocks whose branch is divergent.
  void update(divergence_test diverges);

  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return order_; }
  bool is_back_edge(const llvm::BasicBlock *from, const llvm::BasicBlock *to) const { return index(to) <= index(from); }

  /// The blocks at which lanes may be pending while `block` runs.
  llvm::SmallVector<llvm::BasicBlock *> pending_during(const llvm::BasicBlock *block) const;

  /// Where the gang goes from `block` once lanes have left for `targets`. Null if no lanes can be left.
  llvm::BasicBlock *next(const llvm::BasicBlock *block, llvm::ArrayRef<const llvm::BasicBlock *> targets) const;

  /// A dominator in the same loop, which therefore runs before `block` in each iteration. Null for the entry.
  llvm::BasicBlock *opener(const llvm::BasicBlock *block) const { return nodes_[index(block)].opener; }

  /// Whether exactly the lanes that ran its opener run `block`.
  bool reconverges(const llvm::BasicBlock *block) const { return nodes_[index(block)].reconverges; }

  /// Whether the lanes of one run of `block` may have come by different edges, or in different iterations.
  bool merges(const llvm::BasicBlock *block) const { return merges_[index(block)]; }

  /// Whether all lanes of one run of the phi's block take the same one of its values. Edges that lanes take side by
  /// side must then agree, while one that they only take all together is free.
  bool picks_one_value(const llvm::PHINode &phi) const;

  /// Whether the gang may come to `block` with no lanes for it.
  bool may_be_empty(const llvm::BasicBlock *block) const { return deferred_[index(block)] && !reconverges(block); }

private:
  struct node {
    llvm::BasicBlock *opener = nullptr;
    bool reconverges = false;
    llvm::BitVector pending;
    bool diverges = false;
  };

  unsigned index(const llvm::BasicBlock *block) const { return indices_.at(block); }
  bool leads_only_to(unsigned from, unsigned to) const;
  llvm::BitVector waiting_after(const llvm::BasicBlock *block, llvm::ArrayRef<const llvm::BasicBlock *> targets) const;
  bool follow(const llvm::BasicBlock *block, llvm::ArrayRef<const llvm::BasicBlock *> targets);

  const llvm::LoopInfo &loops_;
  std::vector<llvm::BasicBlock *> order_;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> indices_;
  std::vector<node> nodes_;
  llvm::BitVector merges_;
  llvm::BitVector deferred_;
};

} // namespace sheath::codegen::cpu
