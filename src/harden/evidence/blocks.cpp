#include "harden/evidence/blocks.hpp"

#include "rewrite/tokens.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace sheath::harden {
namespace {

using rewrite::token;
using rewrite::token_list;
using names = std::map<std::string, std::string>;

/// The rows of "'<S1>' : 'model/Subsystem'", which the generator puts in the model's header.
void read_hierarchy(const token_list &tokens, names &systems) {
  static const llvm::Regex row("'(<(Root|S[0-9]+)>)' +: +'([^']*)'");
  for (const token &comment : tokens.comments())
    if (comment.text.contains("'<"))
      for (const llvm::StringRef line : llvm::split(comment.text, '\n'))
        if (llvm::SmallVector<llvm::StringRef, 4> found; row.match(line, &found))
          systems.emplace(found[1], found[3]);
}

/// The block that a comment begins, an empty name if it ends one, or nothing. Blocks that it "incorporates" are listed
/// on later lines, further indented, and do not count.
std::optional<std::string> block_in(llvm::StringRef comment, const names &systems) {
  static const llvm::Regex begins("^/[/*] ?([A-Za-z][^']*)'(<(Root|S[0-9]+)>)(/[^']+)'");
  llvm::SmallVector<llvm::StringRef, 5> found;
  if (!comment.contains("'<") || !begins.match(comment, &found))
    return std::nullopt;
  if (found[1].starts_with("End of"))
    return "";
  const auto system = systems.find(found[2].str());
  return (system == systems.end() ? found[2].str() : system->second) + found[4].str();
}

struct scanned_file {
  token_list tokens;
  std::vector<unsigned> line_starts{};
  std::vector<std::string> blocks{};

  explicit scanned_file(const std::string &text) : tokens(text) {
    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos;)
      line_starts.push_back(++at);
    blocks.resize(line_starts.size() + 1);
  }

  std::string &block_at(const token &word) { return blocks[line_of(word)]; }
  [[nodiscard]] std::size_t line_of(const token &word) const {
    return llvm::upper_bound(line_starts, word.begin) - line_starts.begin();
  }
};

void mark_commented_lines(scanned_file &file, const names &systems) {
  std::vector<std::string> open{""}; // one for each level of braces
  auto comment = file.tokens.comments().begin();
  for (const token &word : file.tokens) {
    for (; comment != file.tokens.comments().end() && comment->begin < word.begin; ++comment)
      if (const std::optional<std::string> block = block_in(comment->text, systems); block && open.size() > 1)
        open.back() = *block;
    if (word == "}" && open.size() > 1)
      open.pop_back();
    if (file.block_at(word).empty())
      file.block_at(word) = open.back();
    if (word == "{")
      open.push_back(std::string(open.back()));
  }
}

/// The kernel that is launched by the chevrons at `index`, past any template arguments.
llvm::StringRef launched_at(const token_list &tokens, std::size_t index) {
  int depth = 0;
  while (index-- > 0) {
    const llvm::StringRef word = tokens[index].text;
    depth += static_cast<int>(word.count('>')) - static_cast<int>(word.count('<'));
    if (depth <= 0 && tokens[index].is_word)
      return word;
  }
  return {};
}

void note_launches(scanned_file &file, std::map<llvm::StringRef, std::set<std::string>> &kernels) {
  for (const auto [index, word] : llvm::enumerate(file.tokens))
    if ((word == "<<<" || file.tokens.matches(index, "<< <")) && !file.block_at(word).empty())
      kernels[launched_at(file.tokens, index)].insert(file.block_at(word));
}

void mark_kernels(scanned_file &file, const std::map<llvm::StringRef, std::set<std::string>> &kernels) {
  const token_list &tokens = file.tokens;
  for (const auto [index, word] : llvm::enumerate(tokens)) {
    const auto kernel = word.is_word && tokens[index + 1] == "(" ? kernels.find(word.text) : kernels.end();
    const std::optional<std::size_t> close = kernel == kernels.end() ? std::nullopt : tokens.closing(index + 1);
    const std::optional<std::size_t> end =
        close && tokens[*close + 1] == "{" ? tokens.closing(*close + 1) : std::nullopt;
    for (std::size_t line = file.line_of(word); end && line <= file.line_of(tokens[*end]); ++line)
      if (file.blocks[line].empty())
        file.blocks[line] = llvm::join(kernel->second, ", ");
  }
}

} // namespace

std::map<std::string, std::vector<std::string>> blocks_by_line(const rewrite::tree &input) {
  std::map<std::string, scanned_file> files;
  names systems;
  for (const auto &[path, each] : input.files)
    read_hierarchy(files.try_emplace(path, each.text).first->second.tokens, systems);

  std::map<llvm::StringRef, std::set<std::string>> kernels;
  for (auto &[path, file] : files) {
    mark_commented_lines(file, systems);
    note_launches(file, kernels);
  }
  std::map<std::string, std::vector<std::string>> blocks;
  for (auto &[path, file] : files) {
    mark_kernels(file, kernels);
    blocks.emplace(path, std::move(file.blocks));
  }
  return blocks;
}

} // namespace sheath::harden
