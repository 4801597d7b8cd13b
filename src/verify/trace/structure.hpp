// What can be said of a kernel's function before it is run: its loops, and which of its values matter.
#pragma once

#include "verify/trace/trace.hpp"

#include <llvm/IR/Dominators.h>

namespace sheath::verify {

/// Whether a block does nothing but end the launch, as a failed assertion does.
bool is_trap(const llvm::BasicBlock &block);

class structure {
public:
  structure(llvm::Function &function, const trace_options &how);

  /// The blocks of a loop, or of the function for null, each after those that lead to it. An inner loop's header
  /// stands for all of it.
  llvm::ArrayRef<const llvm::BasicBlock *> members(const llvm::Loop *loop) const { return members_.at(loop); }

  /// An earlier block of the same iteration that is run exactly when this one is, or null.
  const llvm::BasicBlock *equivalent_of(const llvm::BasicBlock &block);

  /// Whether a value bears on an address, a branch or an annotation.
  bool matters(const llvm::Value &value) const { return relevant_.contains(&value); }
  bool feeds_address(const llvm::Value &value) const { return addressing_.contains(&value); }

  /// The values of a loop that matter and are used after it.
  std::vector<const llvm::Instruction *> results_of(const llvm::Loop &loop) const;

  std::shared_ptr<const llvm::LoopInfo> loops;
  bool is_reducible = true;
  bool has_sub_group_barrier = false;
  bool has_annotations = false;

private:
  void find_relevant(const llvm::Function &function, const trace_options &how);
  const llvm::Loop *region_of(const llvm::BasicBlock &block) const;

  llvm::DominatorTree dominators_;
  llvm::DenseMap<const llvm::Loop *, std::vector<const llvm::BasicBlock *>> members_;
  llvm::DenseMap<const llvm::BasicBlock *, const llvm::BasicBlock *> equivalents_;
  llvm::DenseSet<const llvm::Value *> relevant_, addressing_;
};

} // namespace sheath::verify
