#include "frontend/toolchain.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace sheath::frontend {

std::string clang_path() {
  static const std::string path = [] {
    const std::string folder = installed("libexec/sheath/toolchain/bin");
    llvm::SmallString<256> real;
    return (llvm::sys::fs::real_path(folder, real) ? folder : real.str().str()) + "/clang++";
  }();
  return path;
}

std::string installed(llvm::StringRef relative) {
  using llvm::sys::path::parent_path;
  static const std::string prefix = parent_path(parent_path(llvm::sys::fs::getMainExecutable("", nullptr))).str();
  return prefix + "/" + relative.str();
}

std::string cuda_path(llvm::StringRef relative) { return installed("libexec/sheath/cuda/") + relative.str(); }

const std::map<std::string, std::string> &portable_parts() {
  static const auto all = [] {
    std::map<std::string, std::string> found;
    std::error_code error;
    for (llvm::sys::fs::directory_iterator entry(installed("include/sheath/portable"), error), end;
         entry != end && !error; entry.increment(error))
      if (const auto buffer = llvm::MemoryBuffer::getFile(entry->path()))
        found.emplace(llvm::sys::path::filename(entry->path()), (*buffer)->getBuffer());
    return found;
  }();
  return all;
}

} // namespace sheath::frontend
