// The marks of <sheath/prelude/contracts.h> in the kernel IR.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include <optional>

namespace sheath::frontend::contract {

/// All but these two are as the header declares them.
///   T output(name): stands for what the function will end with. The name of its result is -1.
///   T leave(function, [T result], (name, value)...): comes before each return, and gives the result back.
enum class mark {
  enter,
  body,
  output,
  leave,
  around_barrier,
  clause,
  holds,
  ghost,
  give,
  given,
  variable,
  for_all,
  old,
  share,
  length,
  geometry,
};

std::optional<mark> mark_of(const llvm::Instruction &instruction);

/// The first argument of a mark, where that is an index.
int index_of(const llvm::CallBase &call);

using block_set = llvm::SmallPtrSet<const llvm::BasicBlock *, 32>;

/// The blocks that run only if a `clause` or a `ghost` mark says so.
block_set blocks_of_contracts(llvm::Function &function);

/// Gives a function that is entered its `output` and `leave` marks. Nothing may have been inlined yet.
void mark_exits(llvm::Function &function);

/// An instruction by which a contract or ghost code would change what the kernel does, or null.
const llvm::Instruction *find_interference(llvm::Function &function);

/// Removes the marks, with the contracts and the ghost code.
void remove_marks(llvm::Function &function);

} // namespace sheath::frontend::contract
