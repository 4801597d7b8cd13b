// What is done with a buffer or an accessor by SYCL's own functions, and how that is written for USM.
#pragma once

#include "rewrite/restrict/buffers/survey.hpp"

namespace sheath::rewrite::restricting::buffers {

/// The buffer that a copy, a sub-buffer or a reinterpretation is of; null for any other expression.
const clang::Expr *whole_of(const clang::Expr *value);

/// One construction or call. It adds the edits, the traits and the obstacles of `family`.
class operation {
public:
  operation(survey &found, families &all, member family, const clang::Expr &code, const clang::FunctionDecl *function)
      : found_(found), all_(all), family_(family), code_(code), function_(function) {}

  void construct_view(const clang::CXXConstructExpr &made);
  /// A member function of a buffer or of an accessor.
  void call_member(const clang::CXXMemberCallExpr &call);
  /// A function that is given one: a handler's `copy` or `fill`, a reduction, or a swap.
  void call_with(const clang::CallExpr &call);

private:
  using expressions = llvm::ArrayRef<const clang::Expr *>;

  void block(const llvm::Twine &why) { all_.block(family_, code_.getExprLoc(), found_.context, why); }
  span text_of(clang::SourceRange range);
  void replace(clang::SourceRange range, pieces text);

  /// Notes a new accessor, and returns those of its arguments that a view takes too, each after a comma.
  pieces make_view(const clang::Expr &buffer, expressions arguments, bool keeps_tag);
  void call_buffer(const clang::CXXMemberCallExpr &call, const clang::MemberExpr &name);
  void reduce(const clang::CallExpr &call);

  survey &found_;
  families &all_;
  member family_;
  const clang::Expr &code_;
  const clang::FunctionDecl *function_;
};

/// The arguments that are written.
llvm::ArrayRef<const clang::Expr *> written(const clang::Expr *const *arguments, unsigned count);

} // namespace sheath::rewrite::restricting::buffers
