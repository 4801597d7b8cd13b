// Every kernel has a name, by which faults, profiles and evidence refer to it.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {

void check_kernel_name(const subject &program, findings &out) {
  for (const site<clang::CXXMemberCallExpr> &launch : program.code.all<clang::CXXMemberCallExpr>())
    if (host::is_unnamed_launch(*launch.node))
      out.violated(launch.where,
                   "this kernel has no name; write " + launch->getDirectCallee()->getName() + "<class NAME>");
}

} // namespace sheath::rules
