// A buffer may use the host's memory in place, and a host accessor holds commands back. USM does neither, so a
// program that could tell keeps its buffer.
#include "rewrite/restrict/buffers/survey.hpp"

#include <clang/AST/DeclTemplate.h>

namespace sheath::rewrite::restricting::buffers {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_if_present;

/// The statements that follow a local variable's declaration in its block.
llvm::ArrayRef<clang::Stmt *> rest_of_life(const survey &found, const clang::Decl &variable) {
  const auto [block, index] = found.homes.lookup(&variable);
  return block == nullptr ? llvm::ArrayRef<clang::Stmt *>()
                          : llvm::ArrayRef(block->body_begin(), block->body_end()).drop_front(index + 1);
}

/// Searches code, and the functions and lambdas that it names. `visit` says whether to look inside a node.
class search {
public:
  explicit search(llvm::function_ref<bool(const clang::Stmt &)> visit) : visit_(visit) {}

  void through(const clang::Stmt *code) {
    if (code == nullptr || !seen_.insert(code).second || !visit_(*code))
      return;
    for (const clang::Stmt *part : code->children()) // what a lambda captures by reference shows in its body
      if (!llvm::isa<clang::LambdaExpr>(code) || !llvm::isa_and_present<clang::DeclRefExpr>(part))
        through(part);
    const auto *value = dyn_cast<clang::Expr>(code);
    const clang::CXXRecordDecl *type =
        value != nullptr && !value->getType().isNull() ? value->getType()->getAsCXXRecordDecl() : nullptr;
    if (const auto *call = dyn_cast<clang::CallExpr>(code))
      enter(call->getDirectCallee());
    if (const auto *made = dyn_cast<clang::CXXConstructExpr>(code))
      enter(made->getConstructor());
    if (type != nullptr && type->hasDefinition() && is_users(type->getLocation(), type->getASTContext()))
      enter_call_operators(*type);
  }

private:
  void enter_call_operators(const clang::CXXRecordDecl &type) {
    for (const clang::NamedDecl *each :
         type.lookup(type.getASTContext().DeclarationNames.getCXXOperatorName(clang::OO_Call))) {
      enter(dyn_cast<clang::FunctionDecl>(each));
      if (const auto *generic = dyn_cast<clang::FunctionTemplateDecl>(each))
        llvm::for_each(generic->specializations(), [&](const clang::FunctionDecl *one) { enter(one); });
    }
  }

  void enter(const clang::FunctionDecl *function) {
    const clang::FunctionDecl *defined = function != nullptr ? function->getDefinition() : nullptr;
    if (defined == nullptr || !is_users(defined->getLocation(), defined->getASTContext()))
      return;
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(defined))
      for (const clang::CXXCtorInitializer *each : constructor->inits())
        through(each->getInit());
    through(defined->getBody());
  }

  llvm::function_ref<bool(const clang::Stmt &)> visit_;
  llvm::DenseSet<const clang::Stmt *> seen_;
};

/// The first variable or member in the expression that gives a buffer its data.
const clang::ValueDecl *holder_of(const clang::Stmt *data) {
  const auto *value = dyn_cast_if_present<clang::Expr>(data);
  if (value == nullptr)
    return nullptr;
  if (const clang::ValueDecl *named = named_by(value); llvm::isa_and_present<clang::VarDecl, clang::FieldDecl>(named))
    return named;
  for (const clang::Stmt *part : data->children())
    if (const clang::ValueDecl *found = holder_of(part))
      return found;
  return nullptr;
}

bool returns_member(const clang::FunctionDecl &method) {
  const auto *body = dyn_cast_if_present<clang::CompoundStmt>(method.getBody());
  const auto *result = body != nullptr && body->size() == 1 ? dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
  return result != nullptr && named_by(result->getRetValue()) != nullptr;
}

/// Whether the holder is only asked for a size or the like.
bool asks_about(const clang::Stmt &code, const clang::ValueDecl *holder) {
  const auto *call = dyn_cast<clang::CXXMemberCallExpr>(&code);
  const clang::CXXMethodDecl *method = call != nullptr ? call->getMethodDecl() : nullptr;
  return llvm::isa<clang::UnaryExprOrTypeTraitExpr>(code) ||
         (method != nullptr && call->getNumArgs() == 0 && named_by(call->getImplicitObjectArgument()) == holder &&
          call->isPRValue() && call->getType()->isIntegerType() &&
          (!is_users(method->getLocation(), holder->getASTContext()) || returns_member(*method)));
}

/// Whether the holder, or an element of it, is read or made constant.
bool only_reads(const clang::Stmt &code, const clang::ValueDecl *holder) {
  const auto *cast = dyn_cast<clang::ImplicitCastExpr>(&code);
  if (cast == nullptr || holder_of(cast) != holder)
    return false;
  const clang::Expr *read = cast->getSubExpr()->IgnoreParens();
  if (cast->getCastKind() == clang::CK_LValueToRValue)
    return !cast->getType()->isPointerType() && !llvm::isa<clang::CXXMemberCallExpr>(read);
  return cast->getCastKind() == clang::CK_NoOp &&
         (cast->getType()->isPointerType() ? cast->getType()->getPointeeType() : cast->getType()).isConstQualified();
}

/// Another buffer of the same array, or the final data, is no use by the host.
bool gives_to_buffer(const clang::Stmt &code) {
  const auto *made = dyn_cast<clang::CXXConstructExpr>(&code);
  const auto *call = dyn_cast<clang::CXXMemberCallExpr>(&code);
  return (made != nullptr && kind_of(made->getType()) == kind::buffer) ||
         (call != nullptr && is_sycl(call->getMethodDecl(), "set_final_data"));
}

void check_host_data(const survey &found, const clang::ValueDecl &buffer, const owner &each, families &all) {
  const clang::ValueDecl *holder = holder_of(each.host_data);
  const clang::CXXConstructorDecl &constructor = *each.made->getConstructor();
  const bool copies_at_once =
      constructor.getNumParams() > 1 &&
      found.context.hasSameType(constructor.getParamDecl(0)->getType(), constructor.getParamDecl(1)->getType());
  const bool may_read = !all.has(each.family, is_written);
  if (holder == nullptr || copies_at_once ||
      (may_read && holder->getType().getNonReferenceType().isConstant(found.context) &&
       !holder->getType()->isPointerType()))
    return;
  const auto visit = [&](const clang::Stmt &code) {
    const auto *value = dyn_cast<clang::Expr>(&code);
    if (gives_to_buffer(code) || asks_about(code, holder) || (may_read && only_reads(code, holder)))
      return false;
    if (value != nullptr && bare(value) == value && named_by(value) == holder)
      all.block(each.family, value->getExprLoc(), found.context,
                "the host uses '" + holder->getName() + "' here while the buffer '" + buffer.getName() +
                    "' has it; use a host accessor");
    return true;
  };
  search uses(visit);
  for (const clang::Stmt *statement : rest_of_life(found, buffer))
    uses.through(statement);
}

void check_host_view(const survey &found, member family, const clang::VarDecl &view, families &all) {
  const clang::Stmt *held = nullptr;
  bool would_wait = false; ///< an array or a host view is made, which waits for its whole queue
  const auto visit = [&](const clang::Stmt &code) {
    for (const command_use &each : found.uses)
      if (each.handler == &code && all.are_kin(each.family, family) && held == nullptr)
        held = &code;
    const auto *value = dyn_cast<clang::Expr>(&code);
    would_wait |= value != nullptr && value->isPRValue() &&
                  llvm::is_contained({kind::buffer, kind::host_view}, kind_of(value->getType()));
    return true;
  };
  search commands(visit);
  for (const clang::Stmt *statement : rest_of_life(found, view))
    commands.through(statement);
  if (held == nullptr)
    return;
  const std::string why =
      "this command may be submitted while the host accessor '" + view.getNameAsString() + "' holds it back";
  all.block(family, held->getBeginLoc(), found.context, why);
  if (would_wait)
    for (const auto &[buffer, each] : found.owners)
      all.block(each.family, held->getBeginLoc(), found.context, why);
}

} // namespace

void check_lifetimes(const survey &found, families &all) {
  for (const auto &[buffer, each] : found.owners)
    check_host_data(found, *buffer, each, all);
  for (const auto &[family, view] : found.host_views)
    check_host_view(found, family, *view, all);
}

} // namespace sheath::rewrite::restricting::buffers
