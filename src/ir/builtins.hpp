// Recognising and calling the built-ins that <sheath/abi/builtins.hpp> declares and explains.
#pragma once

#include <sheath/abi/builtins.hpp>

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace sheath::ir {

/// The built-ins that remain in a normalised kernel. The axis of the first four is a constant from 0 to 2.
enum class builtin {
  local_id,
  local_size,
  group_id,
  group_count,
  lane,
  barrier,
  sub_group_barrier,
  shuffle,
  ballot,
};

/// Which built-in `value` is a call of, if any.
std::optional<builtin> builtin_of(const llvm::Value &value);

/// The axis that a call of a geometry built-in asks about.
unsigned axis_of(const llvm::CallBase &call);

/// Declares a built-in with the attributes that tell optimisers what it may do.
llvm::Function *declare(llvm::Module &module, builtin which);

llvm::CallInst *call(llvm::IRBuilderBase &builder, builtin which, llvm::ArrayRef<llvm::Value *> arguments = {});

/// The synchronisation scope that stands for `scope` on an atomic instruction, and back.
llvm::SyncScope::ID sync_scope(llvm::LLVMContext &context, abi::scope scope);
abi::scope scope_of(const llvm::Instruction &atomic);

} // namespace sheath::ir
