// The text of fused launches.
#pragma once

#include "rewrite/fuse/intermediates.hpp"

namespace sheath::rewrite::fuse {

/// Adds the edits that put each run of `code` in its slot.
void write_block(knowledge &known, const block &code, llvm::ArrayRef<intermediate> intermediates,
                 std::vector<edit> &edits);

} // namespace sheath::rewrite::fuse
