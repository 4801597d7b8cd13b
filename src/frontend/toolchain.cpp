#include "frontend/toolchain.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace sheath::frontend {

std::string clang_path() { return SHEATH_CLANG; }

std::string installed(llvm::StringRef relative) {
  using llvm::sys::path::parent_path;
  static const std::string prefix = parent_path(parent_path(llvm::sys::fs::getMainExecutable("", nullptr))).str();
  return prefix + "/" + relative.str();
}

std::string cuda_path(llvm::StringRef relative) { return installed("libexec/sheath/cuda/") + relative.str(); }

} // namespace sheath::frontend
