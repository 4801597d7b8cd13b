#include "rules/syntax/portable_copy.hpp"

#include "frontend/toolchain.hpp"
#include "report/source_lines.hpp"

namespace sheath::rules {
namespace {

struct line {
  llvm::StringRef text;
  unsigned number;

  bool operator==(const line &other) const { return text == other.text; }
};

std::vector<line> code_lines(llvm::StringRef text) {
  std::vector<line> lines;
  text.consume_front("\xEF\xBB\xBF");
  for (const auto [index, whole] : llvm::enumerate(report::lines_of(text))) {
    const llvm::StringRef each = whole.trim();
    const bool is_comment = each.starts_with("//") && !each.ends_with("\\") && !each.contains('\r');
    if ((!each.empty() && !is_comment) ||
        (!lines.empty() && lines.back().number == index && lines.back().text.ends_with("\\")))
      lines.push_back({each, static_cast<unsigned>(index + 1)});
  }
  return lines;
}

/// By the first line of code, which is the include guard.
const llvm::StringMap<std::vector<line>> &parts() {
  static const auto all = [] {
    llvm::StringMap<std::vector<line>> found;
    for (const auto &[name, text] : frontend::portable_parts()) {
      std::vector<line> lines = code_lines(text);
      llvm::erase_if(lines, [](const line &each) { return each.text.starts_with("#include \""); });
      if (!lines.empty())
        found[lines.front().text] = lines;
    }
    return found;
  }();
  return all;
}

} // namespace

portable_copy compare_with_portable_parts(llvm::StringRef text) {
  if (!text.contains("SHEATH_CORE_HPP"))
    return {};
  const std::vector<line> lines = code_lines(text);
  const auto starts_part = [](const line &each) { return parts().contains(each.text); };
  portable_copy copy{std::vector<bool>(text.count('\n') + 2)};
  for (auto begin = llvm::find_if(lines, starts_part); begin != lines.end();) {
    const std::vector<line> &part = parts().at(begin->text);
    const auto [own, expected] = std::mismatch(begin, lines.end(), part.begin(), part.end());
    const auto end = std::find_if(own, lines.end(), starts_part);
    const auto tail = std::mismatch(std::reverse_iterator(end), std::reverse_iterator(own), part.rbegin(),
                                    std::reverse_iterator(expected))
                          .first.base();
    for (auto each = begin; each != end; ++each)
      copy.is_genuine[each->number] = each < own || each >= tail;
    if (expected != part.end() || own != end)
      copy.changes.push_back(own != lines.end() ? own->number : lines.back().number);
    begin = end;
  }
  return copy;
}

} // namespace sheath::rules
