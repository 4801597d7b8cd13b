// What a fast variant on a GPU gains from buffers that are separate and aligned. The CPU back end tests for overlap by
// itself, loop by loop, so a kernel that works in place stays fast there.
#pragma once

#include "ir/kernel.hpp"

namespace sheath::codegen::guards {

/// Whether a launch can tell that a kernel's buffers are separate, and there are at least two. All its accesses to
/// buffers must go through `pointers`.
bool can_be_separate(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers);

/// Tells the optimiser of the `abi::premise`s.
void rely_on(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers, std::uint32_t premises);

} // namespace sheath::codegen::guards
