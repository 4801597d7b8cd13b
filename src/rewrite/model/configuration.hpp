// The MATLAB script that configures GPU Coder for static memory.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace sheath::rewrite::model {

/// For the file of this name, as a name that MATLAB can run.
std::string configuration_name(llvm::StringRef file_name);

std::string configuration_for(llvm::StringRef file_name, bool is_simulink);

} // namespace sheath::rewrite::model
