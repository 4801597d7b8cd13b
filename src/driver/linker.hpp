#pragma once

#include <clang/Driver/Compilation.h>
#include <llvm/Support/Error.h>

namespace sheath::driver {

/// Whether the link succeeded. The linker's messages are shown, but for the crash that a full disk is to lld: that is an
/// error of ours.
llvm::Expected<bool> run_linker(const clang::driver::Compilation &compilation, const clang::driver::Command &link);

} // namespace sheath::driver
