// Questions about expressions in restricted code.
#pragma once

#include "host/launch_syntax.hpp"

namespace sheath::rewrite::optimise {

using host::bare;
using host::contains;
using host::name_in;
using host::variable_of;

/// Whether a default argument is one of SYCL's, such as the caller's line. None of them changes or reads anything.
bool is_sycls_default(const clang::CXXDefaultArgExpr &preset);

/// Whether evaluating it changes nothing. The body of a lambda is not evaluated.
bool is_pure(const clang::Stmt *code);

/// Whether a call does nothing at all when its argument number `index` is success.
bool only_checks(const clang::CallExpr &call, unsigned index);

/// Whether `code`, such as what a checking macro expands to, does nothing but evaluate `status` unless that is a failure.
bool only_checks(const clang::Stmt *code, const clang::Stmt &status, const clang::ASTContext &context);

/// What a member function is called on; null for any other call.
const clang::Expr *object_of(const clang::CallExpr &call);

bool is_loop(const clang::Stmt &code);

/// Whether control can leave it by `return`, `goto` or `throw`.
bool has_early_exit(const clang::Stmt *code);

/// Whether a jump from outside can land in it.
bool has_label(const clang::Stmt *code);

/// `for (T counter = 0; counter < rounds; ++counter)`, with a constant number of rounds.
struct counted_loop {
  const clang::VarDecl *counter = nullptr;
  std::int64_t rounds = 0;
};

/// Looks only at the head of the loop.
std::optional<counted_loop> as_counted_loop(const clang::Stmt &code, const clang::ASTContext &context);

} // namespace sheath::rewrite::optimise
