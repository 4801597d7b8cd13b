// An output that is larger than the caches is written past them, which saves reading each line before it is replaced.
#pragma once

#include "codegen/cpu/vector/gang.hpp"

namespace sheath::codegen::cpu {

/// Marks as non-temporal each store that is a work-item's only access through one of the kernel's pointers. Such stores
/// are not ordered, so a kernel with atomics or fences gets none.
void mark_streaming_stores(llvm::Function &item, const shapes &known);

/// Whether the launch is large enough for a marked store of `bytes` in each work-item.
llvm::Value *is_worth_streaming(gang &lanes, std::uint64_t bytes);

} // namespace sheath::codegen::cpu
