// The statements around a call, and edits that remove one or put new code beside it.
#pragma once

#include "rewrite/optimise/survey.hpp"

namespace sheath::rewrite::optimise {

struct statement {
  const clang::Stmt *node = nullptr;
  const clang::CompoundStmt *block = nullptr; ///< null for the body of an `if` or a loop that has no braces
  span where{};                               ///< with its semicolon

  std::size_t position() const;
};

/// `node` as a statement, if it is one and is written as one.
std::optional<statement> as_statement(const survey &program, const clang::Stmt &node,
                                      const clang::FunctionDecl &function);

/// The statement that does nothing but make the call, wait for it and check its status.
std::optional<statement> sole_statement(const survey &program, const site &at);

/// The statement of which the call is the first thing that happens, whenever it runs.
std::optional<statement> leading_statement(const survey &program, const site &at);

/// The call `.wait()` that is made on the call's result, or null.
const clang::CallExpr *wait_on(const survey &program, const site &at);

/// Whether the value of an expression is thrown away.
bool is_discarded(const survey &program, const clang::Expr &expression, const clang::FunctionDecl &function);

/// Removes an expression whose value is thrown away, and its statement if nothing else is left to do there.
std::optional<edit> removal_of(const survey &program, const clang::Expr &expression,
                               const clang::FunctionDecl &function, std::string reason);

/// Puts whole lines before or after a statement, at its indentation.
edit insert_before(const survey &program, const statement &place, llvm::ArrayRef<std::string> lines,
                   std::string reason);
edit insert_after(const survey &program, const statement &place, llvm::ArrayRef<std::string> lines, std::string reason);

/// Has `expression` evaluated just before the call.
edit precede(const survey &program, const site &at, const std::string &expression, std::string reason);

/// Where a new declaration at namespace scope goes, so that a function can use it.
std::optional<span> place_above(const survey &program, const clang::FunctionDecl &function);

/// The position in `block` of the statement that a step comes from, however many calls lie between.
std::optional<std::size_t> position_of(const survey &program, const step &at, const clang::CompoundStmt &block,
                                       const clang::FunctionDecl &function);

} // namespace sheath::rewrite::optimise
