#include "rewrite/portable_header.hpp"

#include "frontend/toolchain.hpp"
#include "rewrite/tokens.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite {
namespace {

constexpr llvm::StringLiteral banner =
    "// What standard SYCL 2020 lacks for this program. Written by Sheath; it works under any SYCL compiler.\n";

using names = std::set<std::string>;

std::string header_path(const tree &program) { return absolute_path(portable_header_name, program.root); }

names names_used(const token_list &tokens) {
  names used;
  for (std::size_t i = 0; i < tokens.size(); ++i)
    if (tokens[i].text.starts_with("SHEATH_") || tokens[i].text.starts_with("__") || tokens.matches(i - 2, "sheath ::"))
      used.insert(tokens[i].text.str());
  return used;
}

bool includes_header(const token_list &tokens) {
  return llvm::any_of(tokens.includes(), [](const include_line &line) {
    return line.quoted && llvm::sys::path::filename(line.name) == portable_header_name;
  });
}

bool provides_any(llvm::StringRef part, const names &used) {
  for (llvm::StringRef line : llvm::split(part, '\n'))
    if (line.consume_front("// Provides: "))
      for (const llvm::StringRef name : llvm::split(line, ' '))
        if (used.contains(name.str()))
          return true;
  return false;
}

/// Appends a part after the parts that it includes, unless it is there already.
void append_part(const std::string &name, names &done, std::string &header) {
  if (!done.insert(name).second)
    return;
  std::string own;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(frontend::portable_parts().at(name)).rtrim(), '\n')) {
    if (line.consume_front("#include \""))
      append_part(line.rtrim('"').str(), done, header);
    else if (!line.starts_with("// Provides: ") && !(line.empty() && own.ends_with("\n\n")))
      own += line.str() + "\n";
  }
  header += "\n" + own;
}

} // namespace

std::string header_include(const tree &program, llvm::StringRef path) {
  std::string line = "#include \"";
  for (auto depth = llvm::count(program.relative(path), '/'); depth > 0; --depth)
    line += "../";
  return line + portable_header_name.str() + "\"";
}

span place_for_include(const std::string &path, const std::string &text) {
  const token_list tokens(text);
  std::size_t next = 0;
  const auto skip_line = [&] {
    for (const unsigned line = tokens[next].directive; tokens[next].directive == line;)
      ++next;
  };
  if (tokens.matches(0, "# ifndef") && tokens.matches(3, "# define") && tokens[2].text == tokens[5].text &&
      tokens[6].directive != tokens[5].directive && !tokens.matches(6, "# endif"))
    next = 6;
  while (tokens.matches(next, "# pragma once") ||
         (tokens.matches(next, "# define") && tokens[next + 2].text.starts_with("_")))
    skip_line();

  // Directly above an include, or else above the comments that belong to the first declaration.
  unsigned offset = next < tokens.size() ? tokens[next].begin : text.size();
  const unsigned earliest = next == 0 ? (text.starts_with("\xEF\xBB\xBF") ? 3 : 0) : tokens[next - 1].end();
  for (const token &comment : llvm::reverse(tokens.comments()))
    if (comment.end() <= offset && comment.begin >= earliest && !tokens.matches(next, "# include") &&
        llvm::StringRef(text).slice(comment.end(), offset).count('\n') <= 1 &&
        (next == 0 || llvm::StringRef(text).slice(earliest, comment.begin).contains('\n')))
      offset = comment.begin;
  return {path, offset, offset};
}

std::vector<edit> missing_header_includes(const tree &program) {
  std::vector<edit> edits;
  for (const auto &[path, each] : program.files) {
    if (path == header_path(program) || llvm::all_of(each.lines, [](auto &line) { return line.reasons.empty(); }))
      continue;
    const token_list tokens(each.text);
    names used = names_used(tokens);
    if (llvm::StringRef(each.text).contains("void seal() noexcept;")) // a file without SYCL declares it for itself
      used.erase("seal");
    const bool needs_it =
        llvm::any_of(frontend::portable_parts(), [&](const auto &part) { return provides_any(part.second, used); });
    if (needs_it && !includes_header(tokens))
      edits.push_back({place_for_include(path, each.text),
                       {header_include(program, path) + "\n"},
                       "the portable header holds what standard SYCL lacks"});
  }
  return edits;
}

llvm::Error update_portable_header(tree &program) {
  const std::string path = header_path(program);
  names used;
  bool included = false;
  for (const auto &[name, each] : program.files) {
    if (name == path)
      continue;
    const token_list tokens(each.text);
    used.merge(names_used(tokens));
    included |= includes_header(tokens);
  }
  if (!included)
    return llvm::Error::success();
  if (program.files.contains(path) && !llvm::StringRef(program.files[path].text).starts_with(banner.drop_back()))
    return report::refusal("rewrite.name-taken", "rewritten code needs a header of this name; rename this one", {path});
  if (!frontend::portable_parts().contains("core.hpp"))
    return llvm::createStringError("include/sheath/portable is missing from this installation");

  std::string header = banner.str();
  names done;
  append_part("core.hpp", done, header);
  for (const auto &[name, text] : frontend::portable_parts())
    if (provides_any(text, used))
      append_part(name, done, header);
  program.files[path] = {.text = header, .lines = unchanged_lines(header)};
  return llvm::Error::success();
}

} // namespace sheath::rewrite
