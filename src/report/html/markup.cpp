#include "report/html/markup.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace sheath::report::html {
namespace {

/// Whether a character would be invisible, or could make a line of code look like another.
bool misleads(llvm::UTF32 code) {
  return (code < ' ' && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0) ||
         (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

std::string made_visible(llvm::StringRef utf8) {
  std::string shown;
  for (const llvm::UTF8 *next = utf8.bytes_begin(); next != utf8.bytes_end();) {
    const llvm::UTF8 *start = next;
    llvm::UTF32 code = 0;
    llvm::convertUTF8Sequence(&next, utf8.bytes_end(), &code, llvm::strictConversion);
    if (misleads(code))
      shown += llvm::formatv("[U+{0:X-4}]", code);
    else
      shown.append(start, next);
  }
  return shown;
}

} // namespace

markup::markup(llvm::StringRef text) {
  llvm::raw_string_ostream out(html_);
  llvm::printHTMLEscaped(llvm::json::isUTF8(text) ? made_visible(text) : made_visible(llvm::json::fixUTF8(text)), out);
}

markup markup::verbatim(llvm::StringLiteral html) {
  markup result;
  result.html_ = html;
  return result;
}

markup &markup::operator+=(const markup &more) {
  html_ += more.html_;
  return *this;
}

markup element(llvm::StringLiteral name, std::initializer_list<attribute> attributes, const markup &content) {
  markup result = markup::verbatim("<") + name;
  for (const attribute &each : attributes)
    if (!each.value.empty())
      result += markup(" ") + each.name + markup::verbatim("=\"") + each.value + markup::verbatim("\"");
  return std::move(result) + markup::verbatim(">") + content + markup::verbatim("</") + name + markup::verbatim(">");
}

markup element(llvm::StringLiteral name, const markup &content) { return element(name, {}, content); }

markup styled(llvm::StringLiteral name, llvm::StringRef style, const markup &content) {
  return element(name, {{"class", style}}, content);
}

markup table(llvm::ArrayRef<markup> headings, const table_rows &rows) {
  const auto row_of = [](llvm::StringLiteral kind, llvm::ArrayRef<markup> cells) {
    markup row;
    for (const markup &cell : cells)
      row += element(kind, cell);
    return element("tr", row) + "\n";
  };
  markup body;
  for (const std::vector<markup> &cells : rows)
    body += row_of("td", cells);
  return styled("div", "wide", element("table", element("thead", row_of("th", headings)) + element("tbody", body)));
}

markup list(llvm::ArrayRef<markup> items) {
  markup all;
  for (const markup &item : items)
    all += element("li", item);
  return items.empty() ? styled("span", "quiet", "none") : element("ul", all);
}

} // namespace sheath::report::html
