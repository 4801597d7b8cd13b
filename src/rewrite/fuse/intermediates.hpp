// Buffers that a fused kernel only uses to hand a value from one of its parts to the next.
#pragma once

#include "rewrite/fuse/block.hpp"

namespace sheath::rewrite::fuse {

/// A buffer that becomes a private variable of one fused kernel.
struct intermediate {
  const run *owner = nullptr;
  std::vector<std::pair<const launch *, const capture *>> captures{}; ///< all that point into it
  std::vector<const host::object *> objects{};                        ///< what it is in each chain of calls
};

/// The intermediates of `runs`. Adds the edits that they need outside the launches, and a note for each buffer that a
/// run writes and reads.
std::vector<intermediate> find_intermediates(knowledge &known, llvm::ArrayRef<const run *> runs, changes &made);

} // namespace sheath::rewrite::fuse
