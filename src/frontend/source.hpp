// The files that a command works on, and how each is compiled.
#pragma once

#include "ir/kernel.hpp"

#include <llvm/Support/Error.h>

#include <map>
#include <string>
#include <vector>

namespace sheath::frontend {

struct source {
  std::string path{};      ///< as the user named it
  std::string directory{}; ///< what relative paths start from; empty for the current folder
  std::vector<std::string> flags{};
  ir::language language = ir::language::sycl; ///< plain C++ counts as SYCL without kernels
};

/// Files that exist only in memory, by absolute path. One stage's output is the next one's input before any is written.
using overlay = std::map<std::string, std::string>;

/// The named files, each with the same flags. The language follows from `-x` or else from the file's extension.
llvm::Expected<std::vector<source>> sources_from_files(llvm::ArrayRef<std::string> paths,
                                                       llvm::ArrayRef<std::string> flags);

/// The files of `build_directory`/compile_commands.json, or those of them that `only` names, with `flags` added.
llvm::Expected<std::vector<source>> sources_from_database(const std::string &build_directory,
                                                          llvm::ArrayRef<std::string> only,
                                                          llvm::ArrayRef<std::string> flags);

} // namespace sheath::frontend
