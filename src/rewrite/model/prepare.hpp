// What one script needs for code generation.
#pragma once

#include "rewrite/model/syntax.hpp"

namespace sheath::rewrite::model {

/// Every change only adds text. It has no character that XML would escape.
struct insertion {
  unsigned offset = 0;
  std::string text{};
  std::string reason{};
};

struct preparation {
  std::vector<report::finding> findings{};
  std::vector<insertion> insertions{}; ///< in the order of their offsets
  unsigned functions = 0;
};

/// `constants` are inputs whose values are fixed. With `is_written`, findings speak of the copy that has the insertions.
llvm::Expected<preparation> prepare(const script &code, const llvm::StringSet<> &constants, bool is_written);

std::string with_insertions(llvm::StringRef text, llvm::ArrayRef<insertion> insertions);

} // namespace sheath::rewrite::model
