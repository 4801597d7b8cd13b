// The preconditions in a file's contracts join the guards of its kernels.
#pragma once

#include "codegen/image.hpp"

#include <clang/Frontend/CompilerInvocation.h>

namespace sheath::driver {

/// `files` are the user's that the device pass read. A contract that cannot be read gives a warning.
void add_preconditions(const clang::CompilerInvocation &pass, llvm::ArrayRef<std::string> files, codegen::image &built);

} // namespace sheath::driver
