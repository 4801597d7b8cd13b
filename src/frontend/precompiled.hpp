// The headers of CUDA and SYCL take most of the time of a parse, so they are precompiled on first use and kept in the
// user's cache.
#pragma once

#include "frontend/source.hpp"

#include <clang/Frontend/CompilerInvocation.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace sheath::frontend {

/// The header that every CUDA file is given first.
std::string cuda_prelude_path();

bool includes_slow_headers(const source &input, const overlay &in_memory);

/// Makes a finished invocation read its prelude precompiled: CUDA's, or the SYCL headers if the file begins by including
/// them. It changes nothing where one of the user's folders hides one of those headers, or the cache cannot be written.
/// `with_library` adds the slowest headers of the C++ library.
void use_precompiled_prelude(clang::CompilerInvocation &invocation, llvm::vfs::FileSystem &files,
                             bool with_library = false);

/// Calls `attempt(with_library)`. The library may declare more than the file asked for, so a failure is tried without.
template <class Attempt>
auto with_library_if_it_helps(const source &input, const overlay &in_memory, Attempt attempt) {
  if (includes_slow_headers(input, in_memory)) {
    auto result = attempt(true);
    if (result)
      return result;
    llvm::consumeError(result.takeError());
  }
  return attempt(false);
}

} // namespace sheath::frontend
