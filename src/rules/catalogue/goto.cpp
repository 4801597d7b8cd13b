// There are no jumps but those of structured statements.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {

void check_goto(const subject &program, findings &out) {
  for (const site<clang::Stmt> &each : program.code.all<clang::Stmt>()) {
    if (llvm::isa<clang::GotoStmt, clang::IndirectGotoStmt>(each.node))
      out.violated(each.where, "goto is not allowed; use a loop, a flag or a function that returns");
    else if (global_name(callee_of(*each.node)).contains("longjmp"))
      out.violated(each.where, "longjmp is not allowed; return an error code");
  }
}

} // namespace sheath::rules
