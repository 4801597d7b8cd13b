// USM takes the place of buffers, images and their accessors.
#include "rules/catalogue.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

/// SYCL 1.2.1 reaches local memory through an `accessor` too.
bool is_local(const clang::Expr &made, llvm::StringRef name) {
  return name == "local_accessor" ||
         llvm::StringRef(made.getType().getCanonicalType().getAsString()).contains("target::local");
}

} // namespace

void check_buffer(const subject &program, findings &out) {
  for (const site<clang::Expr> &each : program.code.all<clang::Expr>()) {
    const llvm::StringRef name = name_in("sycl", each->getType().isNull() ? nullptr : each->getType()->getAsTagDecl());
    const auto *made = llvm::dyn_cast<clang::CXXConstructExpr>(each.node);
    const bool is_new = made != nullptr ? !made->getConstructor()->isCopyOrMoveConstructor()
                                        : llvm::isa<clang::CallExpr>(each.node) && each->isPRValue();
    if (is_new &&
        (name == "buffer" || name.ends_with("image") || (name.ends_with("accessor") && !is_local(*each.node, name))))
      out.violated(each.where, "a sycl::" + name + " allocates, copies and waits out of sight; use a USMBuffer");
  }
}

} // namespace sheath::rules
