#include "rewrite/syntax.hpp"

#include "rewrite/portable_header.hpp"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/Parallel.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite {
namespace {

std::optional<span> file_span(clang::SourceLocation begin, unsigned length, const clang::SourceManager &sources) {
  const auto [id, offset] = sources.getDecomposedLoc(begin);
  const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(id);
  if (!entry)
    return std::nullopt;
  llvm::SmallString<256> path(entry->getName());
  sources.getFileManager().makeAbsolutePath(path);
  llvm::sys::path::remove_dots(path, true);
  return span{path.str().str(), offset, offset + length};
}

} // namespace

llvm::Expected<units> parse_sources(const tree &program) {
  const frontend::overlay texts = program.overlay();
  units parsed(program.sources.size());
  std::vector<std::vector<report::finding>> failures(parsed.size());
  llvm::parallelFor(0, parsed.size(), [&](std::size_t index) {
    if (llvm::Error error = frontend::parse(program.sources[index], texts).moveInto(parsed[index]))
      failures[index] = report::findings_of(std::move(error));
  });
  std::vector<report::finding> errors;
  for (const std::vector<report::finding> &each : failures)
    llvm::append_range(errors, each);
  if (errors.empty())
    return parsed;

  const auto is_edited = [](const auto &each) {
    return llvm::any_of(each.second.lines, [](const line_origin &line) { return !line.reasons.empty(); });
  };
  if (llvm::any_of(program.files, is_edited))
    for (report::finding &error : errors) {
      error.rule = "rewrite.does-not-compile";
      error.message = "this would not compile once rewritten (" + error.message + "); write it in a plainer way";
    }
  return report::failure(std::move(errors));
}

llvm::Expected<changes> check_compiles(const tree &program) {
  if (llvm::Error error = parse_sources(program).takeError())
    return error;
  return changes{};
}

std::optional<span> span_of(clang::SourceRange range, const clang::ASTContext &context) {
  const clang::SourceManager &sources = context.getSourceManager();
  const clang::CharSourceRange text =
      clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(range), sources, context.getLangOpts());
  if (text.isInvalid())
    return std::nullopt;
  return file_span(text.getBegin(), sources.getFileOffset(text.getEnd()) - sources.getFileOffset(text.getBegin()),
                   sources);
}

std::optional<span> spelling_of(clang::SourceLocation token, const clang::ASTContext &context) {
  if (token.isInvalid())
    return std::nullopt;
  const clang::SourceManager &sources = context.getSourceManager();
  const clang::SourceLocation spelled = sources.getSpellingLoc(token);
  return file_span(spelled, clang::Lexer::MeasureTokenLength(spelled, sources, context.getLangOpts()), sources);
}

std::optional<span> written_span(clang::SourceRange range, const clang::ASTContext &context) {
  const clang::SourceManager &sources = context.getSourceManager();
  std::optional<span> first = spelling_of(range.getBegin(), context);
  const std::optional<span> last = spelling_of(range.getEnd(), context);
  if (std::optional<span> plain = span_of(range, context); plain && (!first || plain->begin == first->begin))
    return plain;
  if (!first || !last || first->file != last->file || first->begin > last->begin ||
      sources.getFileID(range.getBegin()) != sources.getFileID(range.getEnd()))
    return std::nullopt;
  first->end = last->end;
  return first;
}

void walk_users_code(clang::DynamicRecursiveASTVisitor &visitor, const clang::ASTContext &context) {
  for (clang::Decl *declared : context.getTranslationUnitDecl()->noload_decls())
    if (!declared->isFromASTFile() && is_users(declared->getLocation(), context))
      visitor.TraverseDecl(declared);
}

bool is_users(clang::SourceLocation place, const clang::ASTContext &context) {
  const clang::SourceManager &sources = context.getSourceManager();
  const clang::SourceLocation used = sources.getExpansionLoc(place);
  return used.isValid() && !sources.isInSystemHeader(used) &&
         llvm::sys::path::filename(sources.getFilename(used)) != portable_header_name;
}

} // namespace sheath::rewrite
