// There is no inline assembly.
#include "rules/catalogue.hpp"

namespace sheath::rules {

void check_assembly(const subject &program, findings &out) {
  for (const site<clang::AsmStmt> &each : program.code.all<clang::AsmStmt>())
    out.violated(each.where, "inline assembly is not allowed; use the language's own operations");
}

} // namespace sheath::rules
