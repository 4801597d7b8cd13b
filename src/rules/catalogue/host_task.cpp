// No code of the host runs as a command or a callback, on a thread of the runtime.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

bool is_host_task(const clang::Stmt &node) {
  return name_in("sycl", callee_of(node)) == "host_task" ||
         llvm::is_contained({"cudaLaunchHostFunc", "cudaStreamAddCallback", "cudaGraphAddHostNode"},
                            global_name(callee_of(node)));
}

} // namespace

void check_host_task(const subject &program, findings &out) {
  for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>()) {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    if (is_host_task(*call.node) ||
        (!name_in("sheath", callee).empty() && code::reaches(program.code.routine_of(callee), is_host_task) &&
         llvm::any_of(callee->parameters(),
                      [](const clang::ParmVarDecl *each) { return each->getType()->isFunctionPointerType(); })))
      out.violated(call.where, "this runs host code on a thread of the runtime; wait for the queue, and then call it");
  }
}

} // namespace sheath::rules
