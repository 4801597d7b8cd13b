#include "rewrite/fuse/block.hpp"

#include <llvm/ADT/SetVector.h>

namespace sheath::rewrite::fuse {
namespace {

/// Why the launches that the model has for a function may not be all that its text stands for.
obstacle other_uses_of(const clang::FunctionDecl &function, const knowledge &known) {
  for (const clang::DeclContext *around = &function; around != nullptr; around = around->getParent()) {
    const auto *outer = llvm::dyn_cast<clang::FunctionDecl>(around);
    if (outer != nullptr && outer->isTemplateInstantiation())
      return "it is in a template";
  }
  if (!function.getASTContext().getSourceManager().isWrittenInMainFile(function.getBody()->getBeginLoc()))
    return "it is in a header or a macro";
  const span body = *spelling_of(function.getBody()->getBeginLoc(), function.getASTContext());
  if (std::ranges::count(known.program.files().sources, body.file, &frontend::source::path) != 1)
    return "its file is compiled more than once";
  if (known.program.is_unfollowed(body))
    return "its function is also called where the host model cannot follow";
  return std::nullopt;
}

/// Where the text that belongs to a statement starts: after what ends the line of the token before it.
unsigned boundary_before(unsigned offset, const token_list &tokens, llvm::StringRef text) {
  unsigned boundary = tokens[tokens.at(offset) - 1].end();
  const auto &comments = tokens.comments();
  auto comment = llvm::partition_point(comments, [&](const token &each) { return each.begin < boundary; });
  for (; comment != comments.end() && comment->begin < offset && !text.slice(boundary, comment->begin).contains('\n');
       ++comment)
    boundary = comment->end();
  const std::size_t line_end = text.find('\n', boundary);
  return line_end < offset ? line_end + 1 : boundary;
}

/// Empty if part of the block is in a macro or in another file.
std::vector<slot> slots_of(const clang::CompoundStmt &code, const clang::ASTContext &context, knowledge &known) {
  const clang::SourceManager &sources = context.getSourceManager();
  if (!sources.isWrittenInMainFile(code.getLBracLoc()) || !sources.isWrittenInMainFile(code.getRBracLoc()))
    return {};
  const std::string file = spelling_of(code.getLBracLoc(), context)->file;
  const auto boundary = [&](clang::SourceLocation place) {
    return boundary_before(sources.getFileOffset(place), known.program.tokens(file), known.program.text(file));
  };
  std::vector<slot> slots;
  for (const clang::Stmt *statement : code.body()) {
    const clang::SourceLocation begin = sources.getExpansionLoc(statement->getBeginLoc());
    if (!sources.isWrittenInMainFile(begin))
      return {};
    if (!slots.empty())
      slots.back().extent.end = boundary(begin);
    slots.push_back({statement, {file, boundary(begin), boundary(code.getRBracLoc())}});
  }
  return slots;
}

/// Whether a statement holds a call that submits a kernel, other than in a block of its own.
bool is_launch(const clang::Stmt &statement, const llvm::DenseSet<const clang::Stmt *> &submissions) {
  bool found = false;
  if (llvm::isa<clang::Expr, clang::DeclStmt>(statement))
    for_each_node(&statement, [&](const clang::Stmt &node) { found |= submissions.contains(&node); });
  return found;
}

} // namespace

std::vector<block> find_blocks(knowledge &known, std::vector<report::finding> &notes) {
  llvm::DenseSet<const clang::Stmt *> submissions;
  llvm::SetVector<const clang::FunctionDecl *> functions;
  host::for_each_step(known.program.model().steps, [&](const host::step &each) {
    if (each.kind != host::action::launch)
      return;
    const host::step *outer = &optimise::submission_of(each);
    submissions.insert(outer->node);
    if (outer->function != nullptr && outer->function->doesThisDeclarationHaveABody())
      functions.insert(outer->function);
  });

  std::vector<block> blocks;
  for (const clang::FunctionDecl *function : functions) {
    const clang::ASTContext &context = function->getASTContext();
    const auto refuse = [&](const clang::Stmt &statement, const std::string &why) {
      if (const std::optional<span> where = span_of(statement.getSourceRange(), context);
          where && known.program.files().files.contains(where->file))
        notes.push_back(known.note("fuse.not-fused", "this launch is not fused: " + why, *where));
    };
    llvm::DenseSet<const clang::Stmt *> in_lambdas; // those are functions of their own
    for_each_node(function->getBody(), [&](const clang::Stmt &node) {
      if (const auto *lambda = llvm::dyn_cast<clang::LambdaExpr>(&node))
        for_each_node(lambda->getBody(), [&](const clang::Stmt &inner) { in_lambdas.insert(&inner); });
      const auto *code = llvm::dyn_cast<clang::CompoundStmt>(&node);
      const auto launches = [&](const clang::Stmt *each) { return is_launch(*each, submissions); };
      if (code == nullptr || in_lambdas.contains(code) || llvm::count_if(code->body(), launches) < 2)
        return;
      const obstacle shared = other_uses_of(*function, known);
      block found{function, shared ? std::vector<slot>() : slots_of(*code, context, known)};
      if (found.slots.empty())
        return refuse(**llvm::find_if(code->body(), launches), shared.value_or("it is in a header or a macro"));
      for (slot &each : found.slots) {
        if (!launches(each.statement))
          continue;
        auto written = std::make_unique<launch>();
        if (const obstacle why = read_launch(known, *each.statement, context, *written))
          refuse(*each.statement, *why);
        else
          each.launches = {(each.own = std::move(written)).get()};
      }
      blocks.push_back(std::move(found));
    });
  }
  return blocks;
}

} // namespace sheath::rewrite::fuse
