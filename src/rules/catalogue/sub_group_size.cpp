// A kernel that uses sub-groups declares their size.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {

void check_sub_group_size(const subject &program, findings &out) {
  for (const site<clang::CXXMemberCallExpr> &launch : program.code.all<clang::CXXMemberCallExpr>()) {
    const clang::CXXRecordDecl *closure = launched_by(*launch.node);
    for (const clang::FunctionDecl *each : call_operators_of(closure))
      if (const routine *kernel = program.code.routine_of(each);
          code::reaches(kernel, host::is_sub_group_use) &&
          !host::declares_sub_group_size(llvm::cast<clang::CXXMethodDecl>(*kernel->function),
                                         program.code.unit_of(*kernel).getPreprocessor()))
        out.violated(place_of(closure->getLocation(), closure->getASTContext()),
                     "this kernel uses sub-groups, whose size differs between devices; give it "
                     "[[sycl::reqd_sub_group_size(32)]]");
  }
}

} // namespace sheath::rules
