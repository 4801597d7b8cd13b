// Where the parts of an installation are.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>

namespace sheath::frontend {

/// The clang++ that Sheath was built against. Its place tells Clang's driver where the C++ library is.
std::string clang_path();

/// A path under the installation's prefix, which is the parent of the running program's folder.
std::string installed(llvm::StringRef relative);

/// A path under the folder that holds CUDA's headers, libdevice and ptxas.
std::string cuda_path(llvm::StringRef relative = "");

/// The texts in include/sheath/portable, by file name: the parts of the header that rewritten code carries.
const std::map<std::string, std::string> &portable_parts();

} // namespace sheath::frontend
