// A failed allocation is noticed, and the program does not go on to use it.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"
#include "rules/syntax/treatment.hpp"

namespace sheath::rules {
namespace {

bool faults_by_itself(const site<clang::CallExpr> &call) {
  return llvm::all_of(call->arguments(), [&](const clang::Expr *each) {
    clang::Expr::EvalResult policy;
    return class_in("sheath", each->getType()) != "on_failure" ||
           (each->EvaluateAsInt(policy, call.in->context()) && policy.Val.getInt() == 0);
  });
}

} // namespace

void check_unchecked_allocation(const subject &program, findings &out) {
  for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>()) {
    const allocator kind = allocator_of(call->getDirectCallee());
    if (kind == allocator::none || (kind == allocator::buffer && faults_by_itself(call)))
      continue;
    const treatment care = treatment_of(program.code, *call.node, *call.in);
    if (care == treatment::dropped)
      out.violated(call.where,
                   "nothing tests whether this allocation succeeded; test its result, and stop if it failed");
    else if (care == treatment::tested)
      out.violated(call.where,
                   "the program goes on after this allocation has failed; return, or call the fault handler");
  }
}

} // namespace sheath::rules
