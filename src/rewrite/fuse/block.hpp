// A block of host code with launches in it, and where fusion puts them.
#pragma once

#include "rewrite/fuse/launch.hpp"

namespace sheath::rewrite::fuse {

/// Launches that become one, in the order in which their kernels run.
using run = std::vector<const launch *>;

/// The place of one statement.
struct slot {
  const clang::Stmt *statement = nullptr;
  /// With the comments above it and after it on its line. The extents of a block's slots touch.
  span extent{};
  std::unique_ptr<launch> own{}; ///< the launch that is written here, if it has a form that can be fused
  run launches{};                ///< those that are to be here; empty if `own` has moved away
};

struct block {
  const clang::FunctionDecl *function = nullptr;
  std::vector<slot> slots{};
};

/// The blocks that have several launches, each still in its own slot. Those that cannot be read get a note.
std::vector<block> find_blocks(knowledge &known, std::vector<report::finding> &notes);

} // namespace sheath::rewrite::fuse
