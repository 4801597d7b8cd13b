#include "rewrite/optimise/statements.hpp"

#include "rewrite/optimise/expressions.hpp"

namespace sheath::rewrite::optimise {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

/// Climbs from a node towards the body of its function.
class climber {
public:
  climber(const survey &program, const clang::Stmt &start, const clang::FunctionDecl &function)
      : program_(program), function_(function) {
    move_to(&start);
  }

  /// Goes to `outer`, and on past the parentheses and conversions around that.
  void move_to(const clang::Stmt *outer) {
    do {
      node = outer;
      outer = parent = program_.parent_of(*node, function_);
    } while (llvm::isa_and_present<clang::ParenExpr, clang::ImplicitCastExpr, clang::FullExpr,
                                   clang::MaterializeTemporaryExpr, clang::CXXBindTemporaryExpr>(parent) ||
             is_cast_to_void(parent));
  }

  /// The `.wait()` that is called on the node.
  const clang::CallExpr *wait() const {
    const auto *member = dyn_cast_or_null<clang::MemberExpr>(parent);
    if (member == nullptr || name_in("sycl", member->getMemberDecl()) != "wait")
      return nullptr;
    return dyn_cast_or_null<clang::CallExpr>(program_.parent_of(*member, function_));
  }

  /// The comma that follows the node.
  const clang::BinaryOperator *comma() const {
    const auto *binary = dyn_cast_or_null<clang::BinaryOperator>(parent);
    return binary != nullptr && binary->isCommaOp() && binary->getLHS() == node ? binary : nullptr;
  }

  /// Climbs past `.wait()`, `, sheath::success` and a check of the status.
  void pass_wrappers() {
    if (wait() != nullptr)
      move_to(wait());
    if (comma() != nullptr && is_success(comma()->getRHS()))
      move_to(parent);
    if (const auto *call = dyn_cast_or_null<clang::CallExpr>(parent))
      if (only_checks(*call, llvm::find(call->arguments(), node) - call->arg_begin()) &&
          climber(program_, *call, function_).is_statement())
        move_to(call);
  }

  bool is_statement() const {
    if (const auto *test = dyn_cast_or_null<clang::IfStmt>(parent))
      return node == test->getThen() || node == test->getElse();
    if (const auto *loop = dyn_cast_or_null<clang::ForStmt>(parent))
      return node == loop->getBody();
    if (const auto *loop = dyn_cast_or_null<clang::WhileStmt>(parent))
      return node == loop->getBody();
    if (const auto *loop = dyn_cast_or_null<clang::CXXForRangeStmt>(parent))
      return node == loop->getBody();
    if (const auto *label = dyn_cast_or_null<clang::SwitchCase>(parent))
      return node == label->getSubStmt();
    return llvm::isa_and_present<clang::CompoundStmt>(parent) &&
           !llvm::isa_and_present<clang::StmtExpr>(program_.parent_of(*parent, function_));
  }

  /// Whether the node runs once whenever its parent does, and before anything else there that has an effect.
  bool leads() const {
    const auto others_are_pure = [&] {
      return llvm::all_of(parent->children(), [&](const clang::Stmt *each) { return each == node || is_pure(each); });
    };
    if (const auto *binary = dyn_cast_or_null<clang::BinaryOperator>(parent))
      return binary->isLogicalOp() || binary->isCommaOp() ? binary->getLHS() == node : others_are_pure();
    if (const auto *test = dyn_cast_or_null<clang::IfStmt>(parent))
      return test->getCond() == node && test->getInit() == nullptr;
    if (const auto *block = dyn_cast_or_null<clang::CompoundStmt>(parent))
      return block->getBeginLoc().isMacroID() && block->body_front() == node;
    if (const auto *once = dyn_cast_or_null<clang::DoStmt>(parent))
      return once->getBody() == node && !is_loop(*once);
    if (const auto *declaration = dyn_cast_or_null<clang::DeclStmt>(parent))
      return declaration->isSingleDecl() && !llvm::cast<clang::VarDecl>(declaration->getSingleDecl())->isStaticLocal();
    return llvm::isa_and_present<clang::CallExpr, clang::MemberExpr, clang::ExplicitCastExpr>(parent) &&
           others_are_pure();
  }

  static bool is_success(const clang::Expr *status) {
    const auto *name = dyn_cast<clang::DeclRefExpr>(bare(status));
    return name != nullptr && name_in("sheath", name->getDecl()) == "success";
  }

  const clang::Stmt *node = nullptr, *parent = nullptr;

private:
  static bool is_cast_to_void(const clang::Stmt *code) {
    const auto *cast = dyn_cast_or_null<clang::ExplicitCastExpr>(code);
    return cast != nullptr && cast->getType()->isVoidType();
  }

  const survey &program_;
  const clang::FunctionDecl &function_;
};

std::optional<statement> statement_led_by(const survey &program, climber up, const clang::FunctionDecl &function) {
  for (;; up.move_to(up.parent)) {
    if (const auto found = as_statement(program, *up.node, function))
      return found->block != nullptr || !llvm::isa<clang::DeclStmt>(found->node) ? found : std::nullopt;
    if (!up.leads())
      return std::nullopt;
  }
}

/// The statement that is the climber's node, or that only checks the node's status.
std::optional<statement> statement_of(const survey &program, const climber &up, const clang::FunctionDecl &function) {
  const auto found = statement_led_by(program, up, function);
  return found && only_checks(found->node, *up.node, function.getASTContext()) ? found : std::nullopt;
}

/// The statement between `before` and `after`, which get lines of their own if it has one.
edit surround(const survey &program, const statement &place, llvm::ArrayRef<std::string> before,
              llvm::ArrayRef<std::string> after, std::string reason) {
  const std::string indentation = indentation_at(program.text(place.where.file), place.where.begin);
  const llvm::StringRef earlier = llvm::StringRef(program.text(place.where.file)).take_front(place.where.begin);
  const std::string line_break = earlier.rtrim(" \t").ends_with("\n") ? "\n" + indentation : " ";
  const std::string head = before.empty() ? "" : llvm::join(before, line_break) + line_break;
  const std::string tail = after.empty() ? "" : line_break + llvm::join(after, line_break);
  if (place.block == nullptr)
    return {place.where, {"{ " + head, place.where, tail + " }"}, std::move(reason)};
  if (after.empty())
    return {place.where.front(), {head}, std::move(reason)};
  return {place.where, {place.where, tail}, std::move(reason)};
}

} // namespace

std::size_t statement::position() const { return llvm::find(block->body(), node) - block->body_begin(); }

std::optional<statement> as_statement(const survey &program, const clang::Stmt &node,
                                      const clang::FunctionDecl &function) {
  const climber up(program, node, function);
  auto where = span_of(up.node->getSourceRange(), function.getASTContext());
  if (!where || !up.is_statement() || up.parent->getBeginLoc().isMacroID())
    return std::nullopt;
  const token_list &tokens = program.tokens(where->file);
  const std::size_t next = tokens.at(where->end);
  const bool is_closed = !llvm::isa<clang::Expr, clang::DoStmt>(up.node) && up.node->getEndLoc().isFileID() &&
                         (tokens[next - 1] == "}" || tokens[next - 1] == ";");
  if (!is_closed && tokens[next] != ";")
    return std::nullopt;
  if (!is_closed)
    where->end = tokens[next].end();
  for (std::size_t each = tokens.at(where->begin); each < tokens.at(where->end); ++each)
    if (tokens[each].directive != 0 && llvm::isa<clang::Expr>(up.node))
      return std::nullopt;
  return statement{up.node, dyn_cast<clang::CompoundStmt>(up.parent), *where};
}

std::optional<statement> sole_statement(const survey &program, const site &at) {
  climber up(program, at.call(), *at.function);
  up.pass_wrappers();
  return statement_of(program, up, *at.function);
}

std::optional<statement> leading_statement(const survey &program, const site &at) {
  return statement_led_by(program, climber(program, at.call(), *at.function), *at.function);
}

const clang::CallExpr *wait_on(const survey &program, const site &at) {
  return climber(program, at.call(), *at.function).wait();
}

bool is_discarded(const survey &program, const clang::Expr &expression, const clang::FunctionDecl &function) {
  const climber up(program, expression, function);
  return up.is_statement() || up.comma() != nullptr;
}

std::optional<edit> removal_of(const survey &program, const clang::Expr &expression,
                               const clang::FunctionDecl &function, std::string reason) {
  const clang::ASTContext &context = function.getASTContext();
  climber up(program, expression, function);
  const clang::BinaryOperator *comma = up.comma();
  if (comma != nullptr && climber::is_success(comma->getRHS()))
    up.pass_wrappers();
  if (const auto whole = statement_of(program, up, function))
    return edit{whole->where, whole->block != nullptr ? pieces{} : pieces{"{}"}, std::move(reason)};
  if (comma == nullptr)
    return std::nullopt;

  // The parentheses go with the comma, where they are written beside it and hold nothing that needs them.
  const clang::Stmt *outer = program.parent_of(*comma, function);
  const bool is_simple = llvm::isa<clang::DeclRefExpr, clang::CallExpr>(comma->getRHS()->IgnoreImplicit());
  const bool drops_parentheses = is_simple && llvm::isa<clang::ParenExpr>(outer) &&
                                 !context.getSourceManager().isMacroBodyExpansion(
                                     context.getSourceManager().getTopMacroCallerLoc(outer->getBeginLoc()));
  auto replaced = drops_parentheses ? span_of(outer->getSourceRange(), context) : std::nullopt;
  const auto both = span_of(comma->getSourceRange(), context),
             rest = span_of(comma->getRHS()->getSourceRange(), context);
  if (!both || !rest || *both == *rest || rest->begin <= both->begin || rest->end != both->end)
    return std::nullopt;
  if (!replaced || replaced->begin + 1 != both->begin || replaced->end - 1 != both->end ||
      program.tokens(both->file)[program.tokens(both->file).at(replaced->begin) - 1].is_word)
    replaced = both;
  return edit{*replaced, {*rest}, std::move(reason)};
}

edit insert_before(const survey &program, const statement &place, llvm::ArrayRef<std::string> lines,
                   std::string reason) {
  return surround(program, place, lines, {}, std::move(reason));
}

edit insert_after(const survey &program, const statement &place, llvm::ArrayRef<std::string> lines,
                  std::string reason) {
  return surround(program, place, {}, lines, std::move(reason));
}

edit precede(const survey &program, const site &at, const std::string &expression, std::string reason) {
  if (const auto place = leading_statement(program, at))
    return insert_before(program, *place, {expression + ";"}, std::move(reason));
  return {at.where, {"(" + expression + ", ", at.where, ")"}, std::move(reason)};
}

std::optional<span> place_above(const survey &program, const clang::FunctionDecl &function) {
  const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  const clang::Decl *outermost = pattern != nullptr ? pattern : &function;
  for (const clang::DeclContext *around = outermost->getLexicalDeclContext();
       !around->getRedeclContext()->isFileContext(); around = around->getLexicalParent())
    outermost = llvm::cast<clang::Decl>(around);
  const clang::ASTContext &context = function.getASTContext();
  const clang::SourceLocation start = context.getSourceManager().getExpansionLoc(outermost->getBeginLoc());
  const auto where = spelling_of(start, context);
  const auto *closure = dyn_cast<clang::CXXRecordDecl>(outermost);
  if (!where || !is_users(start, context) || (closure != nullptr && closure->isLambda()))
    return std::nullopt;

  // Back over `template <...>`, attributes and the like, and then over the comments that belong to them.
  const token_list &tokens = program.tokens(where->file);
  std::size_t first = tokens.at(where->begin);
  while (first > 0 && tokens[first - 1].directive == 0 && !llvm::is_contained({";", "{", "}"}, tokens[first - 1].text))
    --first;
  const llvm::StringRef text = program.text(where->file);
  const unsigned earliest = first == 0 ? 0 : tokens[first - 1].end();
  unsigned offset = tokens[first].begin;
  for (const token &comment : llvm::reverse(tokens.comments()))
    if (comment.end() <= offset && comment.begin >= earliest && text.slice(comment.end(), offset).count('\n') <= 1 &&
        text.slice(earliest, comment.begin).contains('\n'))
      offset = comment.begin;
  return span{where->file, offset, offset};
}

std::optional<std::size_t> position_of(const survey &program, const step &at, const clang::CompoundStmt &block,
                                       const clang::FunctionDecl &function) {
  for (const step *outer = &at; outer != nullptr; outer = outer->parent) {
    for (const clang::Stmt *node = outer->function == &function ? outer->node : nullptr; node != nullptr;) {
      const clang::Stmt *parent = program.parent_of(*node, function);
      if (parent == &block)
        return llvm::find(block.body(), node) - block.body_begin();
      node = parent;
    }
  }
  return std::nullopt;
}

} // namespace sheath::rewrite::optimise
