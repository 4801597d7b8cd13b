// What a fast variant gains from buffers that are separate, or aligned.
#pragma once

#include "ir/kernel.hpp"

namespace sheath::codegen::guards {

/// Whether a launch can tell that a kernel's buffers are separate, and there are at least two. All its accesses to
/// buffers must go through `pointers`.
bool can_be_separate(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers);

/// Whether a loop both writes and reaches one address in every round. Separate buffers let that value stay in a register,
/// which is all that the CPU gains from them.
bool repeats_an_access(llvm::Function &kernel);

/// Tells the optimiser of the `abi::premise`s. Only a GPU has a use for loads that never change.
void rely_on(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers, std::uint32_t premises, bool marks_loads);

} // namespace sheath::codegen::guards
