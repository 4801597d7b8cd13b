// Each queue is on a device that the program chooses.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {

void check_queue_device(const subject &program, findings &out) {
  for (const site<clang::CXXConstructExpr> &made : program.code.all<clang::CXXConstructExpr>())
    if (host::is_on_default_device(*made.node))
      out.violated(made.where, "this queue is on whichever device the runtime prefers; give it a device, or a selector "
                               "other than the default");
}

} // namespace sheath::rules
