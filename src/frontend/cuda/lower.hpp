// CUDA's built-ins as those of the kernel IR.
#pragma once

#include "frontend/lowering.hpp"

namespace sheath::frontend::cuda {

/// Before inlining: keeps the library's functions that have a meaning of their own from being taken apart.
void keep_calls(llvm::Module &module);

/// Lowers a function into which everything has been inlined.
void lower(llvm::Function &function);

/// A call of `llvm.nvvm.` + `name`.
llvm::Value *lower_intrinsic(call_site &site, llvm::StringRef name);

/// A call of libdevice's `__nv_` + `name`.
llvm::Value *lower_libdevice(call_site &site, llvm::StringRef name);

llvm::Value *lower_inline_ptx(call_site &site);

/// The special register that PTX calls `%` + `name`.
llvm::Value *special_register(call_site &site, llvm::StringRef name);

/// The scope that PTX calls `name`: `cta`, `gpu` and so on. A cluster may be as small as one group.
std::optional<abi::scope> scope_named(llvm::StringRef name);

/// The atomic operation that PTX calls `name`, on the address and the operands that follow it.
llvm::Value *atomic_named(call_site &site, llvm::StringRef name, llvm::ArrayRef<llvm::Value *> operands, bool is_signed,
                          abi::scope scope, llvm::AtomicOrdering order);

/// The name of the function in which `instruction` was written.
llvm::StringRef written_in(const llvm::Instruction &instruction);

} // namespace sheath::frontend::cuda
