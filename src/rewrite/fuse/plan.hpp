// Chooses the runs of a block.
#pragma once

#include "rewrite/fuse/block.hpp"

namespace sheath::rewrite::fuse {

/// Moves launches into each other's slots. Notes each fusion, and why each launch that is left does not join the last.
void plan_runs(knowledge &known, block &code, std::vector<report::finding> &notes);

} // namespace sheath::rewrite::fuse
