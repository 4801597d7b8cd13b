// A rewrite is a sequence of passes. Each reads the tree as the one before left it, and returns its changes.
#pragma once

#include "rewrite/tree.hpp"

#include <functional>

namespace sheath::rewrite {

/// What a pass wants done. Places are those of the tree that it was given.
struct changes {
  std::vector<edit> edits{};
  std::vector<report::finding> findings{};             ///< with a refusal among them, the rewrite stops
  std::map<std::string, std::string> now_sycl_files{}; ///< CUDA sources that have become SYCL, and their new paths
};

using pass = std::function<llvm::Expected<changes>(const tree &)>;

/// Runs the passes in order, and returns their findings. Those, and any failure, name places in the user's input.
/// After each pass the portable header is brought up to date, and files that have come to use it include it.
llvm::Expected<std::vector<report::finding>> run_passes(tree &program, llvm::ArrayRef<pass> passes);

} // namespace sheath::rewrite
