#include "rewrite/tree.hpp"

#include "frontend/cuda/nvcc_flags.hpp"
#include "report/files.hpp"
#include "rewrite/plain_c.hpp"
#include "rewrite/tokens.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite {
namespace {

namespace paths = llvm::sys::path;

constexpr std::size_t largest_file = std::size_t{256} << 20;

bool lies_in(llvm::StringRef path, llvm::StringRef folder) {
  return folder == "/" || (path.consume_front(folder) && path.starts_with("/"));
}

std::string common_folder(llvm::StringRef folder, llvm::StringRef path) {
  while (!lies_in(path, folder))
    folder = paths::parent_path(folder);
  return folder.str();
}

llvm::Error read_file(tree &program, const std::string &path) {
  if (program.files.contains(path))
    return llvm::Error::success();
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return report::refusal("input.unreadable", "cannot read this file: " + buffer.getError().message(), {path});
  const llvm::StringRef text = (*buffer)->getBuffer();
  if (text.size() > largest_file)
    return report::refusal("input.too-large", "this file is larger than 256 MiB; split it", {path});
  if (!text.contains('\n') && text.rtrim().contains('\r'))
    return report::refusal("input.encoding", "this file's lines end with CR alone; save it with LF or CRLF", {path});
  program.files[path] = {text.str(), path, unchanged_lines(text)};
  program.root = common_folder(program.root.empty() ? paths::parent_path(path) : program.root, path);
  return llvm::Error::success();
}

/// An installed library is no part of the program, even when `-I` names it.
bool is_installed(llvm::StringRef folder, const frontend::source &input) {
  return frontend::cuda::is_toolkit_folder(folder) ||
         ((lies_in(folder, "/usr") || lies_in(folder, "/opt")) &&
          common_folder(folder, input.path).find('/', 1) == std::string::npos);
}

std::optional<std::string> resolve(const tree &program, const include_line &line, llvm::StringRef includer,
                                   const frontend::source &input) {
  if (line.name.starts_with("dpct/")) // SYCLomatic's library, which projects carry along and `restrict` replaces
    return std::nullopt;
  std::vector<std::string> folders;
  if (line.quoted) {
    folders = flag_values(input, "-iquote");
    folders.insert(folders.begin(), paths::parent_path(includer).str());
  }
  llvm::append_range(folders, flag_values(input, "-I"));
  for (const std::string &each : folders) {
    const std::string folder = absolute_path(each, input.directory);
    std::string path = absolute_path(line.name, folder);
    if (program.files.contains(path))
      return path;
    if (llvm::sys::fs::is_regular_file(path))
      return is_installed(folder, input) ? std::nullopt : std::optional(std::move(path));
  }
  return std::nullopt;
}

} // namespace

std::vector<line_origin> unchanged_lines(llvm::StringRef text) {
  std::vector<line_origin> lines(text.count('\n') + 1);
  for (auto [index, origin] : llvm::enumerate(lines))
    origin.line = index + 1;
  return lines;
}

std::string absolute_path(llvm::StringRef path, llvm::StringRef directory) {
  llvm::SmallString<256> result(path);
  if (!directory.empty())
    paths::make_absolute(directory, result);
  return report::absolute(result);
}

std::vector<std::string> flag_values(const frontend::source &input, llvm::StringRef flag) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < input.flags.size(); ++i)
    if (llvm::StringRef word = input.flags[i]; word.consume_front(flag))
      values.push_back(word.empty() && i + 1 < input.flags.size() ? input.flags[++i] : word.str());
  return values;
}

std::vector<std::string> included_files(const tree &program, const std::string &path, const frontend::source &input) {
  std::vector<include_line> lines = token_list(program.files.at(path).text).includes();
  if (path == input.path)
    for (const std::string &forced : flag_values(input, "-include")) {
      const std::string here = absolute_path(forced, input.directory);
      lines.push_back({.name = llvm::sys::fs::exists(here) ? here : forced, .quoted = true});
    }
  std::vector<std::string> found;
  for (const include_line &line : lines)
    if (std::optional<std::string> header = resolve(program, line, path, input))
      found.push_back(std::move(*header));
  return found;
}

llvm::Expected<tree> read_tree(std::vector<frontend::source> sources) {
  tree program;
  std::set<std::string> headers;
  for (frontend::source &input : sources) {
    input.path = absolute_path(input.path, input.directory);
    std::vector<std::string> pending{input.path};
    std::set<std::string> seen{input.path};
    while (!pending.empty()) {
      const std::string path = std::move(pending.back());
      pending.pop_back();
      if (llvm::Error error = read_file(program, path))
        return error;
      for (const std::string &header : included_files(program, path, input))
        if (seen.insert(header).second) {
          headers.insert(header);
          pending.push_back(header);
        }
    }
  }
  llvm::erase_if(sources, [&](const frontend::source &input) { return headers.contains(input.path); });
  if (sources.empty())
    return report::refusal("usage", "every named file is included by another; name the file that is compiled");
  program.sources = std::move(sources);
  mark_plain_c(program);
  return program;
}

frontend::overlay tree::overlay() const {
  frontend::overlay texts;
  for (const auto &[path, each] : files)
    texts.emplace(path, each.text);
  return texts;
}

std::string tree::relative(llvm::StringRef path) const { return path.drop_front(root.size()).ltrim('/').str(); }

report::location tree::locate(const span &where) const {
  const auto found = files.find(where.file);
  return found == files.end() ? report::location{where.file} : rewrite::locate(where, found->second.text);
}

report::location tree::in_input(report::location where) const {
  const auto found = where.file.empty() ? files.end() : files.find(absolute_path(where.file));
  if (found == files.end() || found->second.input.empty())
    return where;
  const file &each = found->second;
  const std::string here = absolute_path(".");
  where.file = here != "/" && lies_in(each.input, here) ? each.input.substr(here.size() + 1) : each.input;
  if (where.line != 0 && where.line <= each.lines.size()) {
    const line_origin &origin = each.lines[where.line - 1];
    where.line = origin.line;
    where.column = origin.reasons.empty() ? where.column : 0;
  }
  return where;
}

std::vector<report::finding> tree::in_input(std::vector<report::finding> findings) const {
  for (report::finding &found : findings) {
    found.where = in_input(found.where);
    for (report::related_place &place : found.related)
      place.where = in_input(place.where);
  }
  return findings;
}

} // namespace sheath::rewrite
