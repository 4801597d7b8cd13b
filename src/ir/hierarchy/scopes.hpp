// Which code of a hierarchical kernel is a work-item's, and which is the group's.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

namespace sheath::ir {

/// The name of the mark that `value` calls, such as `begin`; empty if it calls none.
llvm::StringRef mark_of(const llvm::Value &value);

class item_scopes {
public:
  explicit item_scopes(const llvm::Function &function);

  /// Whether it lies between the marks of a `parallel_for_work_item`.
  bool contains(const llvm::Value *instruction) const { return inside_.contains(instruction); }

  /// Whether each work-item has a variable of its own here.
  bool owns(const llvm::AllocaInst &variable) const;

  /// False if one scope lies in another, or if a value leaves one other than through memory.
  bool is_regular() const;

private:
  void add_scope(const llvm::Instruction &begin);

  llvm::DenseSet<const llvm::Value *> inside_;
};

} // namespace sheath::ir
