#pragma once

#include "frontend/source.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace sheath::frontend::cuda {

/// The flags of a CUDA file as Clang takes them. Those of nvcc's that bear on what the code means are translated, and
/// its others are dropped. Relative paths start from `directory`, unless that is empty.
std::vector<std::string> clang_flags_for(llvm::ArrayRef<std::string> flags, llvm::StringRef directory);

/// Marks a C file of a GPU program. It is parsed as if it were empty, so its functions count as foreign code.
constexpr const char *foreign_c_flag = "-xc";
inline bool is_foreign_c(const source &input) { return llvm::is_contained(input.flags, foreign_c_flag); }

/// Whether a folder holds the headers of a CUDA toolkit.
bool is_toolkit_folder(const llvm::Twine &folder);

/// The flag that finds the stand-ins for the toolkit's headers that Sheath does not install.
std::string stand_in_headers_flag();

/// Lets a C++ file of a CUDA program include CUDA's headers, and have nvcc's options.
void add_cuda_headers(source &host_only);

} // namespace sheath::frontend::cuda
