// Which lines of a file are, word for word, parts of the portable header that this release of Sheath writes.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace sheath::rules {

struct portable_copy {
  std::vector<bool> is_genuine{};  ///< by line, from 1; empty for a file that has no part
  std::vector<unsigned> changes{}; ///< for each part that differs, the first line at which it does
};

/// Comments, blank lines and indentation do not count.
portable_copy compare_with_portable_parts(llvm::StringRef text);

} // namespace sheath::rules
