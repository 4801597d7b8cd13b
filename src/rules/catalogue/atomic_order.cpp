// Each atomic operation states its memory order and its scope.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

bool is_atomic_class(llvm::StringRef name) { return name.ltrim('_').starts_with("atomic"); }

bool leaves_order_unstated(const clang::Expr &node) {
  if (const auto *builtin = llvm::dyn_cast<clang::AtomicExpr>(&node))
    return builtin->getScopeModel() == nullptr;
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
  const clang::FunctionDecl *callee = call == nullptr ? nullptr : call->getDirectCallee();
  if (const auto *method = llvm::dyn_cast_if_present<clang::CXXMethodDecl>(callee)) {
    if (!method->isInstance())
      return false;
    const auto *member = llvm::dyn_cast<clang::CXXMemberCallExpr>(call);
    const clang::QualType owner =
        (member ? member->getImplicitObjectArgument() : call->getArg(0))->IgnoreImplicit()->getType();
    const auto names_order = [](const clang::Expr *each) {
      return !each->isDefaultArgument() && llvm::StringRef(each->getType().getAsString()).contains("memory_order");
    };
    return class_in("sycl", owner) == "atomic" || is_atomic_class(class_in("std", owner)) ||
           (is_atomic_class(class_in("cuda", owner)) && llvm::none_of(call->arguments(), names_order));
  }
  const llvm::StringRef name = global_name(callee), in_sycl = name_in("sycl", callee);
  return name.starts_with("__sync_") || name.starts_with("atom_") ||
         (name.starts_with("atomic") && !name.ends_with("_explicit") && !name.ends_with("_fence")) ||
         (in_sycl.starts_with("atomic_") && in_sycl != "atomic_fence") || name_in("std", callee).starts_with("atomic_");
}

} // namespace

void check_atomic_order(const subject &program, findings &out) {
  for (const site<clang::Expr> &each : program.code.all<clang::Expr>())
    if (each.in->is_on_device && leaves_order_unstated(*each.node))
      out.violated(each.where, llvm::Twine("this atomic operation does not state its order and its scope; use ") +
                                   (subject::is_sycl(*each.in)              ? "sycl::atomic_ref"
                                    : each.in->context().getLangOpts().CUDA ? "cuda::atomic_ref, and name the order"
                                                                            : "the form that ends in _explicit"));
}

} // namespace sheath::rules
