// A kernel as an ordinary function, to which its place in the launch is passed.
#pragma once

#include "ir/kernel.hpp"

#include <llvm/IR/Function.h>

namespace sheath::codegen::cpu {

/// The parameters of a work-item's function. It returns whether it has been suspended.
namespace item_parameter {
enum : unsigned {
  local_id = 0, ///< this and the next three have a parameter for each axis
  local_size = 3,
  group_id = 6,
  group_count = 9,
  local_number = 12, ///< of the work-item in its group
  group_variables,   ///< where the kernel's variables in local memory lie
  starts,            ///< whether this is the group's first round
  frame,             ///< the values that are kept while it is suspended
  frame_variables,   ///< the same address, for memory to which the kernel has pointers
  kernel,            ///< the first of the kernel's own
};
} // namespace item_parameter

/// Places objects one after another in a block of memory.
struct memory_layout {
  std::uint64_t size = 0;
  llvm::Align alignment{};

  /// Returns the new object's offset.
  std::uint64_t add(std::uint64_t bytes, llvm::Align own) {
    alignment = std::max(alignment, own);
    size = llvm::alignTo(size, own) + bytes;
    return size - bytes;
  }
};

struct work_item {
  llvm::Function *function;
  memory_layout group_variables;
};

/// Moves the kernel's body into a work-item's function. Of the built-ins, only barriers and collectives remain.
work_item make_work_item(const ir::kernel &kernel);

/// Drops the notes that say which accesses do not overlap.
void forget_alias_scopes(llvm::Function &item);

} // namespace sheath::codegen::cpu
