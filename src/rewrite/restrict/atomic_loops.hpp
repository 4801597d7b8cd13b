// Which single atomic operation, if any, a compare-and-swap loop amounts to.
#pragma once

#include <clang/AST/ExprCXX.h>

#include <optional>

namespace sheath::rewrite::restricting {

struct atomic_loop {
  const clang::CallExpr *swap = nullptr;
  const clang::Expr *target = nullptr; ///< a pointer for `sheath::compare_and_swap`, and otherwise an `atomic_ref`
  llvm::StringRef operation{};         ///< such as `fetch_max`
  const clang::Expr *operand = nullptr;
  clang::QualType type{}; ///< in which the operation works
  /// The variables from outside that the loop changes, and whether each ends with the bits of the old value.
  llvm::SmallVector<std::pair<const clang::VarDecl *, bool>> changed{};
  /// If it may stop without a swap, the variable whose first value must have been read from the target just before.
  const clang::VarDecl *trusted = nullptr;
};

std::optional<atomic_loop> as_atomic_loop(const clang::Stmt &loop, const clang::ASTContext &context);

/// Without what changes the type of some bits, and not the bits.
const clang::Expr *bits_of(const clang::Expr *value, const clang::ASTContext &context);

/// Whether two expressions are written alike, but for that.
bool is_same_value(const clang::Expr *one, const clang::Expr *other, const clang::ASTContext &context);

} // namespace sheath::rewrite::restricting
