// A file as it is written: its tokens before preprocessing, in every branch and macro, without comments.
#pragma once

#include "report/finding.hpp"

namespace sheath::rules {

struct word {
  llvm::StringRef text{};
  unsigned line = 0, column = 0;
};

/// The words refer to `text`, which must be followed by a zero byte.
std::vector<word> words_of(llvm::StringRef text);

/// A file of the user's, without what is Sheath's own portable header.
struct own_file {
  std::string path{};
  std::vector<word> words{};

  /// Out of range, an empty word, so that callers can look around freely.
  llvm::StringRef operator[](std::size_t index) const { return index < words.size() ? words[index].text : ""; }
  [[nodiscard]] report::location place_of(std::size_t index) const {
    return {path, words[index].line, words[index].column};
  }
};

} // namespace sheath::rules
