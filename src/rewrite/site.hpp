// What the rewrites that read the host model share: where its steps are written, and the kernels that they launch.
#pragma once

#include "host/program.hpp"
#include "ir/kernel.hpp"
#include "rewrite/tree.hpp"

#include <clang/AST/Expr.h>

namespace sheath::rewrite {

/// A call, `new` or `delete` as it is written once, with all the steps that it gives rise to.
struct site {
  span where{};
  const clang::Expr *node = nullptr;
  const clang::FunctionDecl *function = nullptr;
  std::vector<const host::step *> steps{};

  [[nodiscard]] const host::step &first() const { return *steps.front(); }
  [[nodiscard]] const clang::ASTContext &context() const { return function->getASTContext(); }
  [[nodiscard]] const clang::CallExpr &call() const { return *llvm::cast<clang::CallExpr>(node); }
  /// The name of the function that is called; nothing for `new` and `delete`.
  [[nodiscard]] llvm::StringRef name() const;
  [[nodiscard]] span name_span() const;
  [[nodiscard]] span argument(unsigned index) const;
};

/// The text of the user's functions that also run where the model does not follow. Another instance of a template, or
/// another file's copy of a function in a header, has the same text.
class unfollowed_text {
public:
  explicit unfollowed_text(const host::program &model);

  [[nodiscard]] bool contains(const span &where) const;
  [[nodiscard]] bool empty() const { return functions_.empty(); }

private:
  std::vector<span> functions_;
};

/// Kernels that do not compile are left out, and so taken to do anything; a later stage reports them.
std::vector<ir::program> kernels_of(const std::vector<frontend::source> &sources, const frontend::overlay &texts);

} // namespace sheath::rewrite
