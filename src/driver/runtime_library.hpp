// The runtime for the machine that a program is linked for.
#pragma once

#include <llvm/Option/ArgList.h>
#include <llvm/Support/Error.h>

namespace sheath::driver {

inline constexpr llvm::StringLiteral runtime_name = "libsheath_runtime.a";

/// The path of the archive for the `--target` in Clang's `arguments`. For another kind of machine than this one, it is
/// compiled from the installed sources with that target's headers, and kept in the cache.
llvm::Expected<std::string> runtime_library(const llvm::opt::ArgList &arguments);

} // namespace sheath::driver
