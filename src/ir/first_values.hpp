// Promotion takes a variable that is set on some paths only to have that value on all, and a proof must not rest on it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ValueHandle.h>

namespace sheath::ir {

/// Marks the variables of Clang's output that may be read before they are set.
void mark_unset_variables(llvm::Function &function);

bool may_be_unset(const llvm::AllocaInst &variable);

struct variable_bytes {
  std::uint64_t begin = 0, end = 0;
};

/// Arbitrary values that variables start with, for the time of one promotion. What stays in memory is unwritten again
/// after it, for the rule that asks about that.
class first_values {
public:
  first_values() = default;
  first_values(const first_values &) = delete;
  first_values &operator=(const first_values &) = delete;
  ~first_values();

  void give(llvm::AllocaInst &variable, llvm::ArrayRef<variable_bytes> read);

private:
  std::vector<llvm::WeakVH> made_;
};

} // namespace sheath::ir
