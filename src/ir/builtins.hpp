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
  // The rest come only from code that is verified, so no back end meets them.
  grid_barrier, ///< waits for the whole launch, and orders all memory
  tally,        ///< (predicate): for how many of the group's work-items it holds. It follows a barrier directly.
  precondition, ///< (condition): `__requires`
  assumption,   ///< (condition): `__assume`
  other,        ///< (value): `__other_int`, which is the value in any other work-item
};

/// Which built-in `value` is a call of, if any.
std::optional<builtin> builtin_of(const llvm::Value &value);

/// The axis that a call of a geometry built-in asks about.
unsigned axis_of(const llvm::CallBase &call);

/// Declares a built-in with the attributes that tell optimisers what it may do.
llvm::Function *declare(llvm::Module &module, builtin which);

llvm::CallInst *call(llvm::IRBuilderBase &builder, builtin which, llvm::ArrayRef<llvm::Value *> arguments = {});

/// The condition of a precondition or an assumption, as the user wrote it.
llvm::StringRef text_of(const llvm::CallBase &annotation);
void set_text(llvm::CallBase &annotation, llvm::StringRef text);

/// A call of a function about which nothing is known but that it touches no memory. Each has a declaration of its own.
enum class opaque {
  pure,      ///< equal arguments give equal results: `doesNotAccessMemory`
  texel,     ///< as `pure`, and zero is always a possible result
  arbitrary, ///< each call may give anything: `onlyAccessesInaccessibleMemory`
};
llvm::CallInst *call(llvm::IRBuilderBase &builder, opaque kind, llvm::StringRef name, llvm::Type *result,
                     llvm::ArrayRef<llvm::Value *> arguments = {});
bool is_texel(const llvm::CallBase &call);

/// OpenCL's asynchronous copy, which returns its event, and the wait for one event. Strides count elements.
///   ptr async_copy(ptr to, ptr from, i64 count, i64 element_bytes, i64 to_stride, i64 from_stride, ptr event)
///   void async_wait(ptr event)
inline constexpr llvm::StringLiteral async_copy_name = "async_work_group_copy";
inline constexpr llvm::StringLiteral async_wait_name = "wait_group_events";

/// Whether this is CUDA's dynamic shared memory. A kernel uses at most one such variable.
bool is_dynamic_shared(const llvm::GlobalVariable &variable);

/// The synchronisation scope that stands for `scope` on an atomic instruction, and back.
llvm::SyncScope::ID sync_scope(llvm::LLVMContext &context, abi::scope scope);
abi::scope scope_of(const llvm::Instruction &atomic);

} // namespace sheath::ir
