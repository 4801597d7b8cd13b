// Nothing is thrown or caught.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {

void check_exception(const subject &program, findings &out) {
  for (const site<clang::Stmt> &each : program.code.all<clang::Stmt>()) {
    if (llvm::isa<clang::CXXThrowExpr>(each.node) || name_in("std", callee_of(*each.node)) == "rethrow_exception")
      out.violated(each.where, "throw is not allowed; return an error code, or call the fault handler");
    else if (llvm::isa<clang::CXXTryStmt>(each.node) || name_in("sheath", callee_of(*each.node)) == "attempt")
      out.violated(each.where, "this catches exceptions; let failures go to the fault handler");
  }
}

} // namespace sheath::rules
