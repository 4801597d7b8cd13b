// The steps from kernel IR to NVVM IR, one file each.
#pragma once

#include "ir/kernel.hpp"

#include <sheath/abi/launch.hpp>

namespace sheath::codegen::ptx {

/// A copy of a kernel that relies on its buffers being separate, for `noalias` and read-only loads.
/// Nothing if a launch cannot tell that they are, or would gain nothing.
std::optional<ir::kernel> separate_variant(const ir::kernel &kernel);

/// Makes a kernel rely on being launched along x alone, if it numbers its groups across all axes, as generated code
/// does whatever the launch. Its index arithmetic then fits 32 bits. Returns whether it did.
bool assume_flat_launch(llvm::Function &kernel);

/// Asks for more unrolling of loops that only read buffers. The loops must be in their simplified, rotated form.
void unroll_gathering_loops(llvm::Function &entry);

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
