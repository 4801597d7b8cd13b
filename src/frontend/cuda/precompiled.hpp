// CUDA's headers take most of the time of a parse, so they are precompiled on first use and kept in the user's cache.
#pragma once

#include <clang/Frontend/CompilerInvocation.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace sheath::frontend::cuda {

/// The header that every CUDA file is given first.
std::string prelude_path();

/// Makes a finished CUDA invocation read the prelude precompiled. It changes nothing for another language, where one of
/// the user's folders hides a header of the prelude's, or where the cache cannot be written.
void use_precompiled_prelude(clang::CompilerInvocation &invocation, llvm::vfs::FileSystem &files);

} // namespace sheath::frontend::cuda
