#include "rewrite/restrict/statuses.hpp"

#include "rewrite/portable_header.hpp"

namespace sheath::rewrite::restricting {
namespace {

/// The closing bracket of a call of the portable header's that starts at `first` and is a statement by itself.
std::optional<std::size_t> end_of_bare_call(const token_list &tokens, std::size_t first) {
  const std::optional<std::size_t> last =
      tokens.matches(first, "sheath ::") && tokens[first + 3] == "(" ? tokens.closing(first + 3) : std::nullopt;
  return last && tokens.is_statement(first, *last) ? last : std::nullopt;
}

std::size_t end_of_block(const token_list &tokens, std::size_t inside) {
  while (inside < tokens.size() && tokens[inside] != "}")
    inside = (tokens[inside] == "{" ? tokens.closing(inside).value_or(inside) : inside) + 1;
  return inside;
}

} // namespace

bool reads_last_error(const token_list &tokens, std::size_t first, std::size_t end) {
  for (; first < end; ++first)
    if (tokens[first] == "sheath" && tokens[first + 2].text.ends_with("_last_error") &&
        !end_of_bare_call(tokens, first))
      return true;
  return false;
}

llvm::Expected<changes> require_releases(const tree &program) {
  changes wanted;
  for (const auto &[path, each] : program.files) {
    const token_list tokens(each.text);
    for (std::size_t first = 0; first < tokens.size() && llvm::sys::path::filename(path) != portable_header_name;
         ++first) {
      const llvm::StringRef name = tokens[first + 2].text;
      const auto last =
          name == "release" || name == "free" || name == "hand_back" ? end_of_bare_call(tokens, first) : std::nullopt;
      // With a queue, `hand_back` has no status.
      if (!last || tokens.split(first + 3, *last).size() != 1 ||
          reads_last_error(tokens, *last, end_of_block(tokens, *last)))
        continue;
      const span call{path, tokens[first].begin, tokens[*last].end()};
      wanted.edits.push_back({call, {"sheath::require(", call, ")"}, "a failure reaches the fault handler"});
    }
  }
  return wanted;
}

} // namespace sheath::rewrite::restricting
