#include "rewrite/optimise/pace.hpp"

#include "rewrite/optimise/expressions.hpp"

namespace sheath::rewrite::optimise {
namespace {

/// A loop of more rounds counts as long work for the host.
constexpr std::int64_t most_rounds = 64;
constexpr unsigned deepest_calls = 6;

} // namespace

pace::pace(const survey &program) {
  for (const step *each : program.steps())
    if (host::is_command(*each) || each->kind == action::wait || each->kind == action::call)
      steps_[submission_of(*each).node] = each;
}

bool pace::admits(const clang::Stmt &code, const clang::ASTContext &context) { return visit(&code, {&context}); }

bool pace::visit_call(const clang::CallExpr &call, setting around) {
  const step *known = steps_.lookup(&call);
  if (known != nullptr && known->kind != action::call) {
    is_holding_ = known->kind != action::wait;
    return !around.is_in_long_loop;
  }
  const clang::FunctionDecl *callee = known != nullptr ? known->callee : call.getDirectCallee();
  if (callee != nullptr && !is_users(callee->getLocation(), callee->getASTContext()))
    return true;
  if (callee == nullptr || !callee->hasBody() || around.depth == deepest_calls)
    return !is_holding_ && known == nullptr;
  around.context = &callee->getASTContext();
  ++around.depth;
  return visit(callee->getBody(), around);
}

bool pace::visit(const clang::Stmt *code, setting around) {
  if (code == nullptr || llvm::isa<clang::LambdaExpr>(code))
    return true;
  if (llvm::isa<clang::IfStmt>(code)) // as with a lazy copy, what it guards is taken to be rare
    around.is_in_long_loop = false;
  if (is_loop(*code)) {
    const auto loop = as_counted_loop(*code, *around.context);
    const bool is_short = loop && loop->rounds <= most_rounds / around.rounds;
    const auto is_wait = [&](const clang::Stmt &each) {
      return steps_.contains(&each) && steps_.lookup(&each)->kind == action::wait;
    };
    if (!is_short && is_holding_ && !contains(code, is_wait))
      return false;
    around.rounds *= is_short ? std::max<std::int64_t>(loop->rounds, 1) : 1;
    around.is_in_long_loop |= !is_short;
  }
  const auto *call = llvm::dyn_cast<clang::CallExpr>(code);
  return llvm::all_of(code->children(), [&](const clang::Stmt *each) { return visit(each, around); }) &&
         (call == nullptr || visit_call(*call, around));
}

} // namespace sheath::rewrite::optimise
