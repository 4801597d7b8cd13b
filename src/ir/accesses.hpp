// The memory that one instruction touches.
#pragma once

#include <llvm/IR/Instruction.h>

namespace sheath::ir {

struct access {
  const llvm::Use *address = nullptr;
  llvm::Value *bytes = nullptr; ///< an integer; null if a call may do anything with the pointer
  bool reads = false;
  bool writes = false;
  llvm::Align alignment{};
};

/// One for a load, a store or an atomic; a copy's read and then its write; and one for each pointer that any other
/// call is given, unless that only informs the optimiser.
llvm::SmallVector<access, 2> accesses_of(const llvm::Instruction &instruction);

} // namespace sheath::ir
