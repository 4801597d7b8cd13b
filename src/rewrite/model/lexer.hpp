// MATLAB's tokens.
#pragma once

#include "report/finding.hpp"

namespace sheath::rewrite::model {

enum class token_kind {
  name,
  keyword, ///< not `end` inside brackets, which is a name
  number,
  text,
  symbol,   ///< an operator, a bracket, a comma or a semicolon
  words,    ///< the arguments of a command, as in `hold on`
  line_end, ///< inside brackets it becomes a semicolon
  file_end,
};

struct token {
  token_kind kind = token_kind::file_end;
  llvm::StringRef text{}; ///< `,` too for the blank that separates two elements of a matrix
  unsigned begin = 0;
  unsigned end = 0;

  bool is(llvm::StringRef spelling) const {
    return (kind == token_kind::symbol || kind == token_kind::keyword) && text == spelling;
  }
};

/// MATLAB code, and where it is from.
struct script {
  std::string file{};
  std::string block{}; ///< the path of its block in a Simulink model; empty for a `.m` file
  std::string text{};

  /// A finding at an offset of the text. Its message begins with the block.
  report::finding finding(llvm::StringRef rule, report::severity level, unsigned offset,
                          const llvm::Twine &message) const;
  llvm::Error error(unsigned offset, const llvm::Twine &message) const;

  mutable std::vector<unsigned> line_starts{}; ///< made at the first finding
};

/// Drops comments and continuations. The last token is a `file_end`.
llvm::Expected<std::vector<token>> tokens_of(const script &code);

} // namespace sheath::rewrite::model
