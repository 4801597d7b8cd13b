// What each call runs is known from its text.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

bool is_dispatched(const clang::CallExpr &call, const clang::CXXMethodDecl &method) {
  const auto *member = llvm::dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParens());
  return method.isVirtual() && (member == nullptr || !member->hasQualifier()) &&
         method.getDevirtualizedMethod(member != nullptr ? member->getBase() : call.getArg(0), false) == nullptr;
}

} // namespace

void check_indirect_call(const subject &program, findings &out) {
  for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>()) {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    const auto *method = llvm::dyn_cast_if_present<clang::CXXMethodDecl>(callee);
    if (callee == nullptr && !llvm::isa<clang::CXXPseudoDestructorExpr>(call->getCallee()->IgnoreParens()))
      out.violated(call.where,
                   "this calls through a pointer; call the function by name, or make it a template argument");
    else if (method != nullptr && is_dispatched(*call.node, *method))
      out.violated(call.where, "this call of '" + method->getNameAsString() +
                                   "' is virtual; make the class final, or a template argument");
    else if (method != nullptr && method->getOverloadedOperator() == clang::OO_Call &&
             name_in("std", method->getParent()) == "function")
      out.violated(call.where, "this calls through a std::function; make the function a template argument");
  }
}

} // namespace sheath::rules
