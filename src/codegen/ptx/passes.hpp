// The steps from kernel IR to NVVM IR, one file each.
#pragma once

#include "ir/kernel.hpp"

#include <sheath/abi/launch.hpp>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace sheath::codegen::ptx {

/// Optimises the entries, and completes their checks. `level` is from 0 to 3.
void optimise(llvm::Module &module, llvm::TargetMachine &machine, unsigned level);

/// Asks for more unrolling of loops that only read buffers. The loops must be in their simplified, rotated form.
void unroll_gathering_loops(llvm::Function &entry);

/// Asks for the complete unrolling of short loops that index a small array, so that the array can be registers.
void unroll_loops_over_variables(llvm::Function &entry);

/// Forbids all unrolling in an entry that would grow large by it.
void keep_large_loops_rolled(llvm::Function &entry);

/// For an optimised entry: asks for the unrolling of loops that still have few loads under way, or a branch for each
/// round's checks. Returns whether there are any.
bool unroll_waiting_loops(llvm::Function &entry);

/// For an optimised entry: lets short loops whose step is not constant have the loads of several rounds under way.
void overlap_strided_loops(llvm::Function &entry);

/// Aligns private arrays, so that neighbouring accesses to those that stay in memory can become one.
void align_arrays(llvm::Function &entry);

/// Spells out the copies of aligned structures, which LLVM's back end would make eight bytes at a time.
void widen_copies(llvm::Function &entry);

/// Gives a shuffle whose lanes follow a fixed pattern the instruction for that pattern.
void choose_shuffle_modes(llvm::Function &entry);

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
