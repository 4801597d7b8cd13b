// A file of verdicts for each source file, so that many machines can share the work. docs/projects.md describes it.
#pragma once

#include "verify/command.hpp"

namespace sheath::verify {

/// As `verify_sources`, and writes each source's result below `folder`. There may be no kernel.
llvm::Expected<results> verify_into(const std::string &folder, llvm::ArrayRef<frontend::source> sources,
                                    const request &wanted);

/// Merges result files, and those below folders. What is out of date, and each of `expected` that has no result, is
/// undecided. So is a proof that did not see a file which launches its kernel.
llvm::Expected<results> read_results(llvm::ArrayRef<std::string> paths, llvm::ArrayRef<frontend::source> expected);

} // namespace sheath::verify
