// HTML and SVG in which text stays text: a string becomes markup only by being escaped.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/Twine.h>

#include <string>
#include <vector>

namespace sheath::report::html {

class markup {
public:
  markup() = default;
  /// Control characters, and those that change the direction of writing, are shown by their numbers.
  markup(llvm::StringRef text);
  markup(const std::string &text) : markup(llvm::StringRef(text)) {}
  markup(const char *text) : markup(llvm::StringRef(text)) {}

  /// For the report's own constants.
  static markup verbatim(llvm::StringLiteral html);

  markup &operator+=(const markup &more);
  friend markup operator+(markup left, const markup &right) { return std::move(left += right); }

  [[nodiscard]] bool empty() const { return html_.empty(); }
  [[nodiscard]] const std::string &str() const { return html_; }

private:
  std::string html_;
};

/// One with an empty value is left out.
struct attribute {
  llvm::StringLiteral name;
  markup value;
};

markup element(llvm::StringLiteral name, std::initializer_list<attribute> attributes, const markup &content = {});
markup element(llvm::StringLiteral name, const markup &content);

/// An element with only a class.
markup styled(llvm::StringLiteral name, llvm::StringRef style, const markup &content);

using table_rows = llvm::SmallVector<std::vector<markup>>;

markup table(llvm::ArrayRef<markup> headings, const table_rows &rows);

/// A bulleted list, or the word "none".
markup list(llvm::ArrayRef<markup> items);

} // namespace sheath::report::html
