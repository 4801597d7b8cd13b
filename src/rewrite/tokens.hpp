// A file as it is written: its tokens before preprocessing, in every branch and every macro definition.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace sheath::rewrite {

struct token {
  llvm::StringRef text{};
  unsigned begin = 0;     ///< a byte offset
  unsigned directive = 0; ///< 0 outside preprocessor lines; else a number that the tokens of one such line share
  bool is_word = false;   ///< an identifier or a keyword

  unsigned end() const { return begin + static_cast<unsigned>(text.size()); }
  bool operator==(llvm::StringRef other) const { return text == other; }
};

/// The tokens [first, last].
struct token_range {
  std::size_t first = 0;
  std::size_t last = 0;
};

struct include_line {
  std::string name{};
  bool quoted = false;
  unsigned begin = 0; ///< the offset of `#`
  unsigned end = 0;   ///< past the closing quote or bracket
};

/// Refers to `text`, which must outlive it.
class token_list {
public:
  explicit token_list(const std::string &text);

  /// Out of range, an empty token, so that callers can look around freely.
  const token &operator[](std::size_t index) const;
  std::size_t size() const { return tokens_.size(); }
  auto begin() const { return tokens_.begin(); }
  auto end() const { return tokens_.end(); }

  /// The first token that begins at or after `offset`.
  std::size_t at(unsigned offset) const;

  /// The bracket that closes the one at `open`. There is none past the end of a macro definition.
  std::optional<std::size_t> closing(std::size_t open) const;

  /// The bracket that the one at `close` closes.
  std::optional<std::size_t> opening(std::size_t close) const;

  /// The arguments between two tokens, such as a call's parentheses. `is_inner` says of a comma that it separates none.
  std::vector<token_range> split(std::size_t open, std::size_t close,
                                 llvm::function_ref<bool(std::size_t)> is_inner = {}) const;

  /// Whether the tokens from `index` on are `words`, which are separated by spaces.
  bool matches(std::size_t index, llvm::StringRef words) const;

  /// Whether the tokens [first, last] are a whole statement, so that their value is not used.
  bool is_statement(std::size_t first, std::size_t last) const;

  const std::vector<token> &comments() const { return comments_; }
  std::vector<include_line> includes() const;

private:
  std::optional<std::size_t> partner(std::size_t bracket, int step) const;

  llvm::StringRef text_;
  std::vector<token> tokens_;
  std::vector<token> comments_;
};

} // namespace sheath::rewrite
