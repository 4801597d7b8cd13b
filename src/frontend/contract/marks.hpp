// The marks of <sheath/prelude/contracts.h> in the kernel IR.
#pragma once

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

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

/// Like the other marks it may touch memory, so its operands matter to a trace.
llvm::CallInst *call_mark(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                          llvm::ArrayRef<llvm::Value *> arguments);

/// The blocks that run only if this `clause` or `ghost` mark says so.
llvm::SmallVector<llvm::BasicBlock *> blocks_behind(const llvm::Instruction &test,
                                                    const llvm::DominatorTree &dominators);

using block_set = llvm::SmallPtrSet<const llvm::BasicBlock *, 32>;

/// Those behind all such marks.
block_set blocks_of_contracts(llvm::Function &function);

/// Gives a function that is entered its `output` and `leave` marks. Nothing may have been inlined yet.
void mark_exits(llvm::Function &function);

/// An instruction by which a contract or ghost code would change what the kernel does, or null.
const llvm::Instruction *find_interference(llvm::Function &function);

/// Removes the marks, with the contracts and the ghost code.
void remove_marks(llvm::Function &function);

} // namespace sheath::frontend::contract
