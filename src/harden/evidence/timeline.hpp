// What the host program does with its buffers, step by step, reduced to what is worth drawing.
#pragma once

#include "rewrite/tree.hpp"
#include "rules/check.hpp"

namespace sheath::harden {

struct timeline {
  enum class action { launch, copy, fill, wait, allocate, release, host, loop, branch, call };

  struct buffer {
    std::string name{};
    llvm::StringRef space{}; ///< `host`, `pinned`, `shared` or `device`
  };

  struct use {
    bool reads = false;
    bool writes = false;
  };

  /// A loop, a branch or a call holds the deeper rows that follow it. A run of allocations, of releases or of the host's
  /// own accesses is one row.
  struct row {
    action kind = action::launch;
    std::string label{};
    unsigned depth = 0;
    report::location where{};
    std::map<std::size_t, use> uses{}; ///< by index into `buffers`
  };

  std::vector<buffer> buffers{}; ///< those that commands use, the host's first
  std::vector<row> rows{};
};

timeline timeline_of(rules::results &checked, const rewrite::tree &program);

llvm::StringRef name_of(timeline::action kind);
llvm::json::Value to_json(const timeline &steps);

} // namespace sheath::harden
