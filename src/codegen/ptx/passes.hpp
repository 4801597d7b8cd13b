// The steps from kernel IR to NVVM IR, one file each.
#pragma once

#include "ir/kernel.hpp"

#include <sheath/abi/launch.hpp>

namespace sheath::codegen::ptx {

/// Asks for more unrolling of loops that only read buffers. The loops must be in their simplified, rotated form.
void unroll_gathering_loops(llvm::Function &entry);

/// Asks for the complete unrolling of short loops that index a small array, so that the array can be registers.
void unroll_loops_over_variables(llvm::Function &entry);

/// Makes an entry read its closure in place of unchanged copies of parts of it.
void remove_closure_copies(llvm::Function &entry);

/// Replaces a kernel's function by a CUDA entry, which takes the closure and an `abi::cuda_slice`.
llvm::Function &make_entry(const ir::kernel &kernel, const llvm::Twine &symbol);

/// Replaces the built-ins in an entry by NVVM's intrinsics.
void lower_builtins(llvm::Function &entry);

/// Spells out the orders and scopes that LLVM's back end would drop.
void lower_atomics(llvm::Function &entry);

/// Replaces `printf` and failed assertions by the driver's system calls.
void lower_system_calls(llvm::Function &entry);

/// Replaces the maths that has no exact instruction by libdevice's functions, and links those in.
llvm::Error link_maths(llvm::Module &module, const std::string &libdevice);

} // namespace sheath::codegen::ptx
