#include "rewrite/skipped_branches.hpp"

#include "rewrite/syntax.hpp"
#include "rewrite/tokens.hpp"

#include <clang/Lex/PreprocessingRecord.h>
#include <clang/Lex/Preprocessor.h>

namespace sheath::rewrite {
namespace {

constexpr llvm::StringLiteral message =
    "this program was optimised without this branch; rewrite it again with the branch enabled";

std::set<span> commanding_functions(const host::program &model) {
  llvm::DenseSet<const clang::FunctionDecl *> functions;
  host::for_each_step(model.steps, [&](const host::step &each) {
    if (each.kind == host::action::copy || each.kind == host::action::launch)
      for (const host::step *outer = &each; outer != nullptr; outer = outer->parent)
        functions.insert(outer->function);
  });
  std::set<span> bodies;
  for (const clang::FunctionDecl *each : functions)
    if (each != nullptr && each->hasBody() && is_users(each->getLocation(), each->getASTContext()))
      if (std::optional<span> body = span_of(each->getBody()->getSourceRange(), each->getASTContext()))
        bodies.insert(std::move(*body));
  return bodies;
}

bool is_fixed_by_the_system(const token &word) {
  return word.text.starts_with("__") || word.text.starts_with("SHEATH_") || word.text.starts_with("_WIN") ||
         word == "_MSC_VER" || word == "_OPENMP";
}

/// Blocks the branches that open in the skipped tokens [first, end).
void block(const std::string &path, const std::string &text, const token_list &tokens, std::size_t first,
           std::size_t end, std::vector<edit> &edits) {
  // An `#else` is skipped by itself, so the condition lies further up.
  std::size_t opening = first;
  for (int depth = 0;
       opening > 0 && !(tokens[opening] == "#" && tokens[opening + 1].text.starts_with("if") && depth-- == 0);
       --opening)
    depth += tokens.matches(opening, "# endif") ? 1 : 0;
  for (std::size_t i = opening; tokens[i].directive == tokens[opening].directive && i < end; ++i)
    if (is_fixed_by_the_system(tokens[i]) || tokens.matches(i, "# if 0"))
      return;
  for (std::size_t i = first + 1, hash = first; i < end; ++i) {
    if (tokens[i].directive == 0 && tokens[i - 1].directive != 0 && tokens[hash + 1] != "error" &&
        tokens[hash + 1] != "endif")
      edits.push_back({{path, tokens[i].begin, tokens[i].begin},
                       {"#error \"" + message.str() + "\"\n" + indentation_at(text, tokens[i].begin)},
                       message.str()});
    hash = tokens[i].directive != tokens[i - 1].directive ? i : hash;
  }
}

} // namespace

std::vector<edit> block_skipped_branches(const tree &program, const host::program &model,
                                         llvm::ArrayRef<clang::ASTUnit *> parsed) {
  const std::set<span> bodies = commanding_functions(model);
  std::map<span, unsigned> skips;
  std::map<std::string, unsigned> readings;
  for (clang::ASTUnit *unit : parsed) {
    const clang::SourceManager &sources = unit->getSourceManager();
    for (unsigned i = 0; i < sources.local_sloc_entry_size(); ++i)
      if (const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i); entry.isFile())
        if (const auto start =
                spelling_of(clang::SourceLocation::getFromRawEncoding(entry.getOffset()), unit->getASTContext()))
          ++readings[start->file];
    for (const clang::SourceRange &range : unit->getPreprocessor().getPreprocessingRecord()->getSkippedRanges())
      if (sources.isLocalSourceLocation(range.getBegin()) && is_users(range.getBegin(), unit->getASTContext()))
        if (const std::optional<span> start = spelling_of(range.getBegin(), unit->getASTContext()))
          ++skips[{start->file, start->begin, sources.getFileOffset(range.getEnd())}];
  }

  std::vector<edit> edits;
  std::map<std::string, token_list> tokens;
  for (const auto &[range, count] : skips) {
    const auto holds_it = [&](const span &body) {
      return body.file == range.file && body.begin < range.begin && range.end <= body.end;
    };
    if (count < readings[range.file] || !program.files.contains(range.file) || llvm::none_of(bodies, holds_it))
      continue;
    const std::string &text = program.files.at(range.file).text;
    const token_list &own = tokens.try_emplace(range.file, text).first->second;
    block(range.file, text, own, own.at(range.begin), own.at(range.end), edits);
  }
  return edits;
}

} // namespace sheath::rewrite
