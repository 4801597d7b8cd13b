// The headers of CUDA and SYCL take most of the time of a parse, so they are precompiled on first use and kept in the
// user's cache.
#pragma once

#include <clang/Frontend/CompilerInvocation.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace sheath::frontend {

/// The header that every CUDA file is given first.
std::string cuda_prelude_path();

/// Makes a finished invocation read its prelude precompiled: CUDA's, or the SYCL headers if the file begins by including
/// them. It changes nothing where one of the user's folders hides one of those headers, or the cache cannot be written.
void use_precompiled_prelude(clang::CompilerInvocation &invocation, llvm::vfs::FileSystem &files);

} // namespace sheath::frontend
