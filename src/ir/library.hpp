// Telling the user's lines from those of the libraries that were inlined into them.
#pragma once

#include "ir/kernel.hpp"

#include <llvm/ADT/StringSet.h>

namespace sheath::ir {

/// Notes in a module that the file which defines a function is a library's. Null is passed over.
void mark_as_library(const llvm::DISubprogram *function, llvm::Module &module);

class library_files {
public:
  explicit library_files(const llvm::Module &module);

  /// The innermost place of an instruction that is in no library, or else the kernel's.
  report::location users_place(const llvm::Instruction &instruction, const kernel &owner) const;

private:
  llvm::StringSet<> names_;
};

/// Sorts places, and drops all but the first of each line.
void keep_one_for_each_line(std::vector<report::location> &places);

} // namespace sheath::ir
