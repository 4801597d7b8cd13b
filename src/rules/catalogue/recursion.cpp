// No function calls itself, directly or through others.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_recursion(const subject &program, findings &out) {
  for (const routine &caller : program.code.routines()) {
    for (const auto &[call, callee] : caller.calls) {
      const report::location where = program.code.place_of(*call);
      if (caller.function != nullptr && !llvm::isa<clang::LambdaExpr>(call) && program.code.is_own(where) &&
          code::reached_from(callee).contains(&caller))
        out.violated(where, "this call of '" + callee->function->getNameAsString() + "' is recursive; use a loop");
    }
  }
}

} // namespace sheath::rules
