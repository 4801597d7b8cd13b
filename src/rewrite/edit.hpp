// Changes to the text of a file, each with its reason.
#pragma once

#include "report/finding.hpp"

#include <set>
#include <variant>

namespace sheath::rewrite {

/// The bytes [begin, end) of a file, which is named by its absolute path.
struct span {
  std::string file{};
  unsigned begin = 0;
  unsigned end = 0;

  span front() const { return {file, begin, begin}; }
  span back() const { return {file, end, end}; }
  auto operator<=>(const span &) const = default;
};

/// New text, or a quotation from the same file. A quotation of a part of what is replaced has the edits inside that
/// part applied, so edits nest and can be made in any order.
using piece = std::variant<std::string, span>;
using pieces = std::vector<piece>;

/// Replaces a span; an empty span inserts, and no pieces delete. Equal edits count once, so a header or a macro may be
/// visited many times. Comments in dropped text are kept, a line that a deletion leaves blank goes, and "\n" becomes
/// the file's own line end.
struct edit {
  span where{};
  pieces text{};
  std::string reason{};
};

/// Where a line came from, and why it differs.
struct line_origin {
  unsigned line = 0;
  std::set<std::string> reasons{};
};

struct edited_text {
  std::string text{};
  std::vector<line_origin> lines{}; ///< one for each line of `text`
};

/// Applies the edits of one file. Two that overlap without nesting, or disagree about the same text, are a refusal.
llvm::Expected<edited_text> apply_edits(const std::string &text, std::vector<edit> edits);

/// The line and column of the start of `where`, given its file's text.
report::location locate(const span &where, llvm::StringRef text);

/// The blanks that start the line on which `offset` lies.
std::string indentation_at(llvm::StringRef text, unsigned offset);

} // namespace sheath::rewrite
