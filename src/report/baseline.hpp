// The findings that a team knows of already, so that only new ones fail its build. docs/projects.md describes the file.
#pragma once

#include "report/render.hpp"

namespace sheath::report {

/// Makes `path` list what is violated or undecided in `findings`. It replaces no file but a baseline.
llvm::Error write_baseline(const std::string &path, llvm::ArrayRef<finding> findings);

/// Fails if `path` is not a baseline.
llvm::Error check_baseline(const std::string &path);

/// Moves the findings that `path` lists to `known` among the details, where they do not count for the exit status.
llvm::Error set_known_aside(const std::string &path, result &outcome);

} // namespace sheath::report
