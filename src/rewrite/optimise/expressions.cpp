#include "rewrite/optimise/expressions.hpp"

namespace sheath::rewrite::optimise {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

bool is_pure_function(const clang::FunctionDecl *callee) {
  static const llvm::StringSet<> portable{"default_queue", "queue_of", "byte_at",
                                          "elements_in",   "geometry", "in_whole_warps"};
  static const llvm::StringSet<> standard{"data", "size", "get", "min", "max"};
  static const llvm::StringSet<> values{"dim3", "range", "nd_range", "local_accessor"};
  if (callee == nullptr)
    return false;
  if (const auto *method = dyn_cast<clang::CXXConstructorDecl>(callee))
    return method->isTrivial() || values.contains(name_in("sheath", method->getParent())) ||
           values.contains(name_in("sycl", method->getParent()));
  if (callee->getOverloadedOperator() == clang::OO_Star)
    return host::library_of(*callee) == "sycl";
  const auto *prototype = callee->getType()->getAs<clang::FunctionProtoType>();
  const bool cannot_fail = callee->isConstexpr() || (prototype != nullptr && prototype->isNothrow());
  return portable.contains(name_in("sheath", callee)) ||
         (host::library_of(*callee) == "std" && cannot_fail &&
          (standard.contains(host::plain_name(callee)) || callee->getOverloadedOperator() == clang::OO_Subscript));
}

std::optional<std::int64_t> integer_of(const clang::Expr *expression, const clang::ASTContext &context) {
  clang::Expr::EvalResult result;
  if (expression == nullptr || expression->isValueDependent() || !expression->EvaluateAsInt(result, context))
    return std::nullopt;
  return result.Val.getInt().tryExtValue();
}

/// Whether a statement is `if (status != 0) ...`, or means that, and has no other arm.
bool asks_for_failure(const clang::Stmt *code, llvm::function_ref<bool(const clang::Expr *)> is_status,
                      const clang::ASTContext &context) {
  const auto *branch = dyn_cast<clang::IfStmt>(code);
  if (branch == nullptr || branch->getElse() != nullptr || branch->getInit() != nullptr)
    return false;
  const auto *test = dyn_cast<clang::BinaryOperator>(branch->getCond()->IgnoreParenImpCasts());
  if (test == nullptr || test->getOpcode() != clang::BO_NE)
    return is_status(branch->getCond());
  return (is_status(test->getLHS()) && integer_of(test->getRHS(), context) == 0) ||
         (is_status(test->getRHS()) && integer_of(test->getLHS(), context) == 0);
}

bool has_label(const clang::Stmt *code, bool in_switch) {
  if (code == nullptr || llvm::isa<clang::LambdaExpr>(code))
    return false;
  if (llvm::isa<clang::LabelStmt>(code) || (!in_switch && llvm::isa<clang::SwitchCase>(code)))
    return true;
  return llvm::any_of(code->children(), [&](const clang::Stmt *each) {
    return has_label(each, in_switch || llvm::isa<clang::SwitchStmt>(code));
  });
}

} // namespace

bool is_sycls_default(const clang::CXXDefaultArgExpr &preset) { return host::library_of(*preset.getParam()) == "sycl"; }

bool is_pure(const clang::Stmt *code) {
  const auto *expression = dyn_cast_or_null<clang::Expr>(code);
  if (expression == nullptr)
    return code == nullptr;
  if (const auto *lambda = dyn_cast<clang::LambdaExpr>(code))
    return llvm::all_of(lambda->capture_inits(), is_pure);
  if (const auto *preset = dyn_cast<clang::CXXDefaultArgExpr>(code))
    return is_sycls_default(*preset) || is_pure(preset->getExpr());
  const auto *call = dyn_cast<clang::CallExpr>(code);
  const auto *made = dyn_cast<clang::CXXConstructExpr>(code);
  const bool acts = (call != nullptr && !is_pure_function(call->getDirectCallee())) ||
                    (made != nullptr && !is_pure_function(made->getConstructor())) || host::acts_by_itself(*expression);
  return !acts && llvm::all_of(code->children(), is_pure);
}

bool only_checks(const clang::CallExpr &call, unsigned index) {
  const clang::FunctionDecl *callee = call.getDirectCallee();
  if (name_in("sheath", callee) == "require")
    return true;
  const clang::FunctionDecl *definition = callee == nullptr ? nullptr : callee->getDefinition();
  if (definition == nullptr || llvm::isa<clang::CXXMethodDecl>(definition) || index >= definition->getNumParams())
    return false;
  const auto *body = dyn_cast_or_null<clang::CompoundStmt>(definition->getBody());
  if (body == nullptr || body->body_empty())
    return false;
  const auto *result = dyn_cast<clang::ReturnStmt>(body->body_back());
  const bool ends = body->size() == 1 || (body->size() == 2 && result != nullptr && is_pure(result->getRetValue()));
  for (const auto [position, each] : llvm::enumerate(call.arguments()))
    if (position != index && !is_pure(each))
      return false;
  const auto is_status = [&](const clang::Expr *each) { return variable_of(each) == definition->getParamDecl(index); };
  return ends && asks_for_failure(body->body_front(), is_status, definition->getASTContext());
}

bool only_checks(const clang::Stmt *code, const clang::Stmt &status, const clang::ASTContext &context) {
  if (const auto *once = dyn_cast<clang::DoStmt>(code))
    return !is_loop(*once) && only_checks(once->getBody(), status, context);
  const auto is_given = [&](const clang::Expr *each) {
    return each != nullptr && bare(each) == bare(llvm::cast<clang::Expr>(&status));
  };
  const auto *block = dyn_cast<clang::CompoundStmt>(code);
  if (block == nullptr)
    return code == &status || asks_for_failure(code, is_given, context);
  if (block->size() != 2)
    return block->size() == 1 && only_checks(block->body_front(), status, context);
  const auto *declared = dyn_cast<clang::DeclStmt>(block->body_front());
  const auto *kept =
      declared && declared->isSingleDecl() ? dyn_cast<clang::VarDecl>(declared->getSingleDecl()) : nullptr;
  return kept != nullptr && is_given(kept->getInit()) &&
         asks_for_failure(
             block->body_back(), [&](const clang::Expr *each) { return variable_of(each) == kept; }, context);
}

const clang::Expr *object_of(const clang::CallExpr &call) {
  const auto *member = dyn_cast<clang::CXXMemberCallExpr>(&call);
  return member == nullptr ? nullptr : member->getImplicitObjectArgument();
}

bool is_loop(const clang::Stmt &code) {
  if (const auto *once = dyn_cast<clang::DoStmt>(&code)) { // `do { } while (0)` is none
    const clang::Expr *condition = once->getCond()->IgnoreParenImpCasts();
    const auto *number = dyn_cast<clang::IntegerLiteral>(condition);
    const auto *truth = dyn_cast<clang::CXXBoolLiteralExpr>(condition);
    return number != nullptr ? !number->getValue().isZero() : truth == nullptr || truth->getValue();
  }
  return llvm::isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt>(code);
}

bool has_early_exit(const clang::Stmt *code) {
  if (code == nullptr || llvm::isa<clang::LambdaExpr>(code))
    return false;
  return llvm::isa<clang::ReturnStmt, clang::GotoStmt, clang::IndirectGotoStmt, clang::CXXThrowExpr>(code) ||
         llvm::any_of(code->children(), has_early_exit);
}

bool has_label(const clang::Stmt *code) { return has_label(code, false); }

std::optional<counted_loop> as_counted_loop(const clang::Stmt &code, const clang::ASTContext &context) {
  const auto *loop = dyn_cast<clang::ForStmt>(&code);
  const auto *test = loop == nullptr ? nullptr : dyn_cast_or_null<clang::BinaryOperator>(loop->getCond());
  const auto *advance = loop == nullptr ? nullptr : dyn_cast_or_null<clang::UnaryOperator>(loop->getInc());
  if (test == nullptr || advance == nullptr || test->getOpcode() != clang::BO_LT || !advance->isIncrementOp())
    return std::nullopt;
  const clang::VarDecl *counter = variable_of(test->getLHS());
  const auto *declared = dyn_cast_or_null<clang::DeclStmt>(loop->getInit());
  const auto *assigned = dyn_cast_or_null<clang::BinaryOperator>(loop->getInit());
  const clang::Expr *start = nullptr;
  if (counter != nullptr && declared != nullptr && declared->isSingleDecl() && declared->getSingleDecl() == counter)
    start = counter->getInit();
  else if (assigned != nullptr && assigned->getOpcode() == clang::BO_Assign &&
           variable_of(assigned->getLHS()) == counter)
    start = assigned->getRHS();
  const auto rounds = integer_of(test->getRHS(), context);
  if (counter == nullptr || variable_of(advance->getSubExpr()) != counter || integer_of(start, context) != 0 || !rounds)
    return std::nullopt;
  return counted_loop{counter, *rounds};
}

} // namespace sheath::rewrite::optimise
