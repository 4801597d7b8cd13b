#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace sheath::frontend::cuda {

/// The flags of a CUDA file as Clang takes them. Those of nvcc's that bear on what the code means are translated, and
/// its others are dropped. Relative paths start from `directory`, unless that is empty.
std::vector<std::string> clang_flags_for(llvm::ArrayRef<std::string> flags, llvm::StringRef directory);

} // namespace sheath::frontend::cuda
