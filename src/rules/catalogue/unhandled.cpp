// Every failure of CUDA or SYCL ends in the fault handler, or in the program's own.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"
#include "rules/syntax/treatment.hpp"

namespace sheath::rules {
namespace {

bool can_fail(const code &program, const clang::FunctionDecl *callee) {
  const llvm::StringRef status = callee == nullptr ? "" : host::plain_name(callee->getReturnType()->getAsTagDecl());
  if (!global_name(callee).empty())
    return status == "cudaError";
  const auto is_failure = [](const clang::Stmt &node) { return name_in("sheath", callee_of(node)) == "failed"; };
  return status == "error_code" && !name_in("sheath", callee).empty() &&
         (reads_last_error(callee) || code::reaches(program.routine_of(callee), is_failure));
}

/// Copies work without pinning, and a query's "failure" is its answer.
bool may_fail_harmlessly(const clang::Stmt &node) {
  const llvm::StringRef cuda = global_name(callee_of(node)), portable = name_in("sheath", callee_of(node));
  return cuda == "cudaHostRegister" || cuda == "cudaHostUnregister" || asks_for_progress(node) || portable == "pin" ||
         portable == "unpin" || portable == "keep_pinned";
}

bool clears_tolerated_failure(const code &program, const clang::CallExpr &call) {
  const clang::Stmt *outer = program.parent_of(call);
  while (llvm::isa_and_present<clang::CompoundStmt, clang::CastExpr>(outer))
    outer = program.parent_of(*outer);
  const auto *test = llvm::dyn_cast_if_present<clang::IfStmt>(outer);
  return reads_last_error(call.getDirectCallee()) && test != nullptr &&
         host::contains(test->getCond(), may_fail_harmlessly);
}

bool has_silent_handler(const code &program, const clang::CXXConstructExpr &made) {
  const clang::CXXConstructorDecl &constructor = *made.getConstructor();
  if (name_in("sycl", constructor.getParent()).empty())
    return false;
  for (const auto [formal, given] : llvm::zip(constructor.parameters(), made.arguments())) {
    if (!llvm::StringRef(formal->getType().getAsString()).contains("async_handler") || given->isDefaultArgument())
      continue;
    const clang::Expr *function = given->IgnoreUnlessSpelledInSource();
    const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(function);
    std::vector<const clang::FunctionDecl *> bodies = call_operators_of(function->getType()->getAsCXXRecordDecl());
    if (name != nullptr && llvm::isa<clang::FunctionDecl>(name->getDecl()))
      bodies = {name->getDecl()->getAsFunction()};
    return llvm::none_of(bodies, [&](const clang::FunctionDecl *each) {
      const routine *handler = program.routine_of(each);
      const bool catches = code::reaches(handler, llvm::IsaPred<clang::CXXTryStmt>);
      return code::reaches(handler, [&](const clang::Stmt &node) {
        return is_fatal(node) && !(catches && name_in("std", callee_of(node)) == "rethrow_exception");
      });
    });
  }
  return false;
}

} // namespace

void check_unhandled(const subject &program, findings &out) {
  for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>()) {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    if (call.in->is_on_device || !can_fail(program.code, callee) || allocator_of(callee) != allocator::none)
      continue;
    const treatment care = treatment_of(program.code, *call.node, *call.in);
    if (care == treatment::dropped && !clears_tolerated_failure(program.code, *call.node))
      out.violated(call.where,
                   "the status of " + callee->getName() + " is dropped; test it, and stop if it is a failure");
    else if (care == treatment::tested && !may_fail_harmlessly(*call.node))
      out.violated(call.where,
                   "the program goes on after " + callee->getName() + " has failed; return, or call the fault handler");
  }
  if (const auto launches = program.code.all<clang::CUDAKernelCallExpr>();
      !launches.empty() && !asks_for_last_error(program.code))
    out.violated(launches.front().where,
                 "nothing asks whether a launch has failed; test cudaGetLastError() after the launches");
  for (const site<clang::CXXConstructExpr> &made : program.code.all<clang::CXXConstructExpr>())
    if (has_silent_handler(program.code, *made.node))
      out.violated(
          made.where,
          "this asynchronous handler lets the program go on after a failure; leave it out, or end the program in it");
}

} // namespace sheath::rules
