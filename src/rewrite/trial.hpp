// For a pass whose changes are optional, and must not make the rewrite fail.
#pragma once

#include "rewrite/pass.hpp"

namespace sheath::rewrite {

/// The program as these edits would leave it.
inline llvm::Expected<tree> with_edits(tree program, const std::vector<edit> &edits) {
  const pass apply = [&](const tree &) -> llvm::Expected<changes> { return changes{.edits = edits}; };
  if (llvm::Error error = run_passes(program, apply).takeError())
    return error;
  return program;
}

} // namespace sheath::rewrite
