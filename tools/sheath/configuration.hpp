// sheath.yaml, in which a project keeps the options of its commands. docs/projects.md describes it.
#pragma once

#include "command.hpp"

namespace sheath::tool {

struct setting {
  llvm::cl::Option *option = nullptr;
  std::vector<std::string> values{}; ///< a path is as seen from the current folder
  report::location where{};
};

struct configuration {
  std::vector<setting> settings{};  ///< of the options that the command line has left out
  std::vector<std::string> flags{}; ///< for the compiler
};

/// From the file that `--config` names, or else from the nearest sheath.yaml in or above the current folder. It fails
/// with every mistake in the file, also in the sections of other commands.
llvm::Expected<configuration> configuration_for(command &chosen);

} // namespace sheath::tool
