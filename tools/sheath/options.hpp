// Giving a command's options their values: from the command line, and then from sheath.yaml.
#pragma once

#include "command.hpp"

namespace sheath::tool {

/// `arguments` end before `--`. The compiler flags of sheath.yaml are added to `flags`.
llvm::Error read_options(command &chosen, llvm::ArrayRef<const char *> arguments, std::vector<std::string> &flags);

bool is_from_configuration(const llvm::cl::Option &option);

} // namespace sheath::tool
