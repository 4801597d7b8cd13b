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

/// An error in a template of SYCL's or of the portable header is reported where the program uses that.
void blame_rewritten_code(report::finding &error, const tree &program) {
  const auto is_own = [&](const report::location &where) {
    const auto found = program.files.find(absolute_path(where.file));
    return found != program.files.end() && !found->second.input.empty();
  };
  error.rule = "rewrite.does-not-compile";
  const auto use = llvm::find_if(error.related, [&](const report::related_place &each) { return is_own(each.where); });
  if (!is_own(error.where) && use != error.related.end()) {
    error.where = use->where;
    error.related.clear();
    if (const llvm::StringRef advice = llvm::StringRef(error.message).split("': ").second;
        error.message.starts_with("static assertion failed") && !advice.empty()) {
      error.message = advice.str();
      return;
    }
  }
  error.message = "this would not compile once rewritten (" + error.message + "); write it in a plainer way";
}

/// Gives each syntax tree to `take` with its source's number, on any thread. All errors are reported together.
llvm::Error parse_each(const tree &program,
                       llvm::function_ref<void(std::size_t, std::unique_ptr<clang::ASTUnit>)> take) {
  const frontend::overlay texts = program.overlay();
  std::vector<std::vector<report::finding>> failures(program.sources.size());
  llvm::parallelFor(0, failures.size(), [&](std::size_t index) {
    if (auto unit = frontend::parse(program.sources[index], texts))
      take(index, std::move(*unit));
    else
      failures[index] = report::findings_of(unit.takeError());
  });
  std::vector<report::finding> errors;
  for (const std::vector<report::finding> &each : failures)
    llvm::append_range(errors, each);
  if (errors.empty())
    return llvm::Error::success();

  const auto is_edited = [](const auto &each) {
    return llvm::any_of(each.second.lines, [](const line_origin &line) { return !line.reasons.empty(); });
  };
  if (llvm::any_of(program.files, is_edited))
    for (report::finding &error : errors)
      blame_rewritten_code(error, program);
  return report::failure(std::move(errors));
}

} // namespace

llvm::Expected<units> parse_sources(const tree &program) {
  units parsed(program.sources.size());
  if (llvm::Error error = parse_each(program, [&](std::size_t index, auto unit) { parsed[index] = std::move(unit); }))
    return error;
  return parsed;
}

llvm::Expected<changes> check_compiles(const tree &program) {
  if (llvm::Error error =
          parse_each(program, [](std::size_t, auto) {})) // a large project's trees would fill the memory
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
