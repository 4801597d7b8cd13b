// What a fast variant on a GPU gains from buffers that are separate and aligned. The CPU back end tests for overlap by
// itself, loop by loop, so a kernel that works in place stays fast there.
#pragma once

#include "verify/guards/plan.hpp"

namespace sheath::codegen::guards {

/// Whether a launch can tell that a kernel's buffers are separate, and there are at least two. All its accesses to
/// buffers must go through `pointers`.
bool can_be_separate(llvm::Function &kernel, llvm::ArrayRef<unsigned> pointers);

/// Asks for the alignment of those buffers only whose neighbouring accesses may become one.
void choose_aligned_pointers(const ir::kernel &kernel, const verify::access_survey &survey,
                             llvm::MutableArrayRef<abi::guarded_pointer> pointers);

/// Tells the optimiser of the `abi::premise`s.
void rely_on(const ir::kernel &variant, llvm::ArrayRef<abi::guarded_pointer> pointers, std::uint32_t premises);

} // namespace sheath::codegen::guards
