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

/// Whether the call from `first` to `last` has a status, and a program cannot mean to go on after its failure.
bool must_succeed(const token_list &tokens, std::size_t first, std::size_t last) {
  const llvm::StringRef name = tokens[first + 2].text;
  if (name == "hand_back") // with a queue it has no status
    return tokens.split(first + 3, last).size() == 1;
  if (name == "set_device" || name == "get_properties") // a program may try a device that is not there
    return tokens[last - 1] == "0" && (tokens[last - 2] == "(" || tokens[last - 2] == ",");
  return llvm::is_contained({"release", "free", "create_marker", "record", "reached", "follow", "elapsed_ms",
                             "destroy_stream", "malloc_pitched", "allocate_pitched", "copy_rows", "copy_rows_async",
                             "fill_rows", "fill_rows_async"},
                            name);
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

llvm::Expected<changes> require_statuses(const tree &program) {
  changes wanted;
  for (const auto &[path, each] : program.files) {
    const token_list tokens(each.text);
    for (std::size_t first = 0; first < tokens.size() && llvm::sys::path::filename(path) != portable_header_name;
         ++first) {
      const auto last = end_of_bare_call(tokens, first);
      if (!last || !must_succeed(tokens, first, *last) || reads_last_error(tokens, *last, end_of_block(tokens, *last)))
        continue;
      const span call{path, tokens[first].begin, tokens[*last].end()};
      wanted.edits.push_back({call, {"sheath::require(", call, ")"}, "a failure reaches the fault handler"});
    }
  }
  return wanted;
}

} // namespace sheath::rewrite::restricting
