#include "rewrite/memory/statements.hpp"

#include "host/syntax.hpp"
#include "rewrite/syntax.hpp"
#include "rewrite/tokens.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ParentMap.h>
#include <clang/AST/StmtCXX.h>

namespace sheath::rewrite::memory {
namespace {

using llvm::dyn_cast;

/// Recognises code that does nothing with a status but react to a failure.
class check_reader {
public:
  check_reader(const clang::Stmt *call, const clang::VarDecl *holder, const clang::ASTContext &context,
               unsigned depth = 0)
      : call_(call), holder_(holder), context_(context), depth_(depth) {}

  bool only_checks(const clang::Stmt *code) {
    if (const auto *expression = dyn_cast<clang::Expr>(code))
      return is_status(expression) || calls_check(expression->IgnoreImplicit()->IgnoreParenCasts());
    if (const auto *test = dyn_cast<clang::IfStmt>(code))
      return test->getElse() == nullptr && (test->getInit() == nullptr || only_checks(test->getInit())) &&
             is_failure(test->getCond());
    if (const auto *once = dyn_cast<clang::DoStmt>(code))
      return is_zero(once->getCond()) && only_checks(once->getBody());
    if (const auto *result = dyn_cast<clang::ReturnStmt>(code))
      return call_ == nullptr && (result->getRetValue() == nullptr || is_status(result->getRetValue()));
    if (const auto *declaration = dyn_cast<clang::DeclStmt>(code)) {
      const auto *variable =
          declaration->isSingleDecl() ? dyn_cast<clang::VarDecl>(declaration->getSingleDecl()) : nullptr;
      if (variable == nullptr || variable->getInit() == nullptr || !is_status(variable->getInit()))
        return false;
      holder_ = variable;
      return true;
    }
    return llvm::isa<clang::CompoundStmt, clang::NullStmt>(code) &&
           llvm::all_of(code->children(), [&](const clang::Stmt *each) { return only_checks(each); });
  }

private:
  bool is_status(const clang::Expr *expression) const {
    expression = expression->IgnoreImplicit()->IgnoreParenCasts();
    const auto *use = dyn_cast<clang::DeclRefExpr>(expression);
    return expression == call_ || (use != nullptr && use->getDecl() == holder_);
  }

  bool is_zero(const clang::Expr *expression) const {
    const auto number = expression->isValueDependent() ? std::nullopt : expression->getIntegerConstantExpr(context_);
    return number && number->isZero();
  }

  bool is_failure(const clang::Expr *condition) const {
    const auto *test = dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts());
    if (test == nullptr || test->getOpcode() != clang::BO_NE)
      return is_status(condition);
    return (is_status(test->getLHS()) && is_zero(test->getRHS())) ||
           (is_zero(test->getLHS()) && is_status(test->getRHS()));
  }

  bool calls_check(const clang::Expr *expression) const {
    const auto *call = dyn_cast<clang::CallExpr>(expression);
    const clang::FunctionDecl *callee = call == nullptr ? nullptr : call->getDirectCallee();
    const clang::FunctionDecl *definition = callee == nullptr ? nullptr : callee->getDefinition();
    if (definition == nullptr || llvm::isa<clang::CXXMemberCallExpr, clang::CXXOperatorCallExpr>(call) || depth_ > 4)
      return false;
    const clang::VarDecl *given = nullptr;
    for (const auto [index, argument] : llvm::enumerate(call->arguments())) {
      if (index < definition->getNumParams() && is_status(argument))
        given = definition->getParamDecl(index);
      else if (!is_pure(*argument))
        return false;
    }
    return given != nullptr && check_reader(nullptr, given, context_, depth_ + 1).only_checks(definition->getBody());
  }

  const clang::Stmt *call_;
  const clang::VarDecl *holder_;
  const clang::ASTContext &context_;
  unsigned depth_;
};

bool keeps_result_of(const clang::Stmt &code, const clang::Stmt &call) {
  const auto is_call = [&](const clang::Expr *given) {
    return given != nullptr && given->IgnoreImplicit()->IgnoreParenCasts() == &call;
  };
  if (const auto *declaration = dyn_cast<clang::DeclStmt>(&code))
    return declaration == &call || llvm::any_of(declaration->decls(), [&](const clang::Decl *each) {
             return llvm::isa<clang::VarDecl>(each) && is_call(llvm::cast<clang::VarDecl>(each)->getInit()) &&
                    (declaration->isSingleDecl() || llvm::cast<clang::VarDecl>(each)->getType()->isPointerType());
           });
  const auto *assignment = dyn_cast<clang::BinaryOperator>(&code);
  return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign && is_call(assignment->getRHS());
}

bool is_body_of(const clang::Stmt &code, const clang::Stmt &outer) {
  if (const auto *test = dyn_cast<clang::IfStmt>(&outer))
    return &code == test->getThen() || &code == test->getElse();
  if (const auto *once = dyn_cast<clang::DoStmt>(&outer))
    return &code == once->getBody();
  if (!llvm::isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt, clang::LabelStmt, clang::SwitchCase>(outer))
    return false;
  const clang::Stmt *last = nullptr;
  for (const clang::Stmt *each : outer.children())
    last = each;
  return last == &code;
}

/// Whether a function only hands out a member, or a container's elements or size.
bool is_getter(const clang::FunctionDecl *function) {
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(function);
  if (method == nullptr || method->isVirtual())
    return false;
  if (method->getParent()->isInStdNamespace())
    return llvm::is_contained({"data", "size", "get", "operator[]", "front"}, method->getNameAsString()) &&
           llvm::is_contained({"vector", "array", "unique_ptr"}, method->getParent()->getName());
  const auto *body = llvm::dyn_cast_or_null<clang::CompoundStmt>(method->getBody());
  const auto *result = body != nullptr && body->size() == 1 ? dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
  const auto *member = result == nullptr || result->getRetValue() == nullptr
                           ? nullptr
                           : dyn_cast<clang::MemberExpr>(result->getRetValue()->IgnoreParenCasts());
  return member != nullptr && llvm::isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenCasts());
}

} // namespace

std::optional<statement> statement_around(const clang::Stmt &node, const clang::FunctionDecl &function,
                                          const tree &files) {
  const clang::ASTContext &context = function.getASTContext();
  const clang::SourceManager &sources = context.getSourceManager();
  const clang::ParentMap parents(function.getBody());
  const auto is_in_same_macro = [&](const clang::Stmt &outer) {
    return outer.getBeginLoc().isMacroID() &&
           sources.getExpansionLoc(outer.getBeginLoc()) == sources.getExpansionLoc(node.getBeginLoc());
  };
  const clang::Stmt *whole = &node, *outer = parents.getParent(whole);
  for (; outer != nullptr && (llvm::isa<clang::Expr, clang::DeclStmt>(outer) || is_in_same_macro(*outer));
       outer = parents.getParent(whole))
    whole = outer;
  if (outer == nullptr)
    return std::nullopt;
  statement found{
      .node = whole, .block = dyn_cast<clang::CompoundStmt>(outer), .keeps_result = keeps_result_of(*whole, node)};
  const auto where = span_of(whole->getSourceRange(), context);
  if (!where || !files.files.contains(where->file) ||
      (!found.keeps_result && !check_reader(&node, nullptr, context).only_checks(whole)) ||
      (found.block == nullptr && (!is_body_of(*whole, *outer) || llvm::isa<clang::DeclStmt>(whole))))
    return std::nullopt;
  found.where = *where;
  found.needs_braces = found.block == nullptr;
  const std::string &text = files.files.at(where->file).text;
  if (text[where->end - 1] != ';') {
    const std::string rest = text.substr(where->end, 4096);
    if (const token_list tokens(rest); tokens[0] == ";")
      found.where.end += tokens[0].end();
    else if (!whole->getBeginLoc().isMacroID())
      return std::nullopt;
  }
  return found;
}

std::optional<statement> declaration_of(const clang::VarDecl &local, const tree &files) {
  const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(local.getParentFunctionOrMethod());
  const auto declares_it = [&](const clang::Stmt &node) {
    const auto *declaration = dyn_cast<clang::DeclStmt>(&node);
    return declaration != nullptr && llvm::is_contained(declaration->decls(), &local);
  };
  const clang::Stmt *found = function == nullptr ? nullptr : host::find_in(function->getBody(), declares_it);
  return found == nullptr ? std::nullopt : statement_around(*found, *function, files);
}

bool has_right_direction(const site &copy) {
  constexpr int upload = 1, download = 2, inferred = 4;
  const auto stated = copy.call().getArg(3)->getIntegerConstantExpr(copy.context());
  return stated && llvm::all_of(copy.steps, [&](const step *each) {
           const auto ends = transfer_of(*each);
           return !ends || *stated == inferred || *stated == (ends->is_upload ? upload : download);
         });
}

bool is_pure(const clang::Expr &expression) {
  if (host::acts_by_itself(expression) ||
      llvm::isa<clang::StmtExpr, clang::LambdaExpr, clang::CXXConstructExpr>(expression))
    return false;
  if (const auto *preset = dyn_cast<clang::CXXDefaultArgExpr>(&expression))
    return is_pure(*preset->getExpr()) || preset->getExpr()->isEvaluatable(preset->getParam()->getASTContext());
  if (const auto *call = dyn_cast<clang::CallExpr>(&expression); call != nullptr && !is_getter(call->getDirectCallee()))
    return false;
  return llvm::all_of(expression.children(), [](const clang::Stmt *each) {
    return !llvm::isa_and_present<clang::Expr>(each) || is_pure(*llvm::cast<clang::Expr>(each));
  });
}

bool mentions_name(const clang::Stmt *code, llvm::ArrayRef<std::string> names) {
  return host::contains(code, [&](const clang::Stmt &node) {
    const auto *use = dyn_cast<clang::DeclRefExpr>(&node);
    return use != nullptr && llvm::is_contained(names, use->getDecl()->getNameAsString());
  });
}

bool is_plain_host_code(const clang::FunctionDecl &function, const survey &program) {
  const auto *device = function.getAttr<clang::CUDADeviceAttr>();
  return !function.isConstexprSpecified() && (device == nullptr || device->isImplicit()) &&
         !program.model().unfollowed.contains(&function);
}

bool allows_declaration(const statement &at, const clang::FunctionDecl &function, const survey &program) {
  return is_plain_host_code(function, program) && at.block != nullptr &&
         !host::contains(function.getBody(), llvm::IsaPred<clang::LabelStmt>) &&
         llvm::none_of(at.block->body(), llvm::IsaPred<clang::SwitchCase>);
}

} // namespace sheath::rewrite::memory
