// The statement around a call, and the names that can be used there.
#pragma once

#include "rewrite/memory/survey.hpp"

namespace sheath::rewrite::memory {

/// A statement that makes one call, once, and then at most checks or keeps its result.
struct statement {
  span where{}; ///< with its semicolon
  const clang::Stmt *node = nullptr;
  const clang::CompoundStmt *block = nullptr; ///< that it is directly in, if any
  bool needs_braces = false;                  ///< to get neighbours
  bool keeps_result = false;                  ///< it assigns the result, or declares a variable with it
};

/// `node` is a call or a declaration in `function`.
std::optional<statement> statement_around(const clang::Stmt &node, const clang::FunctionDecl &function,
                                          const tree &files);

inline std::optional<statement> statement_around(const site &call, const tree &files) {
  return statement_around(*call.node, *call.function, files);
}

/// The statement that declares a local variable.
std::optional<statement> declaration_of(const clang::VarDecl &local, const tree &files);

/// Whether a `cudaMemcpy` states no direction, or the one that its ends have. CUDA may refuse any other.
bool has_right_direction(const site &copy);

/// Whether evaluating an expression once more, or once less, changes nothing.
bool is_pure(const clang::Expr &expression);

/// Whether `code` uses anything by one of these names, if only through a macro or in a lambda.
bool mentions_name(const clang::Stmt *code, llvm::ArrayRef<std::string> names);

/// Whether a function runs only on the host, at run time, and where the model follows it.
bool is_plain_host_code(const clang::FunctionDecl &function, const survey &program);

/// Whether a declaration with a constructor can follow `at`: no `goto` or `case` may jump past it.
bool allows_declaration(const statement &at, const clang::FunctionDecl &function, const survey &program);

/// The parameters and local variables that are in scope at `node`, by name.
llvm::StringMap<const clang::VarDecl *> locals_at(const clang::Stmt &node, const clang::FunctionDecl &function);

/// How a global variable is written at `node`, if it is declared there.
std::optional<std::string> global_name_at(const object &global, const clang::Stmt &node,
                                          const clang::FunctionDecl &function);

/// An expression for the address `place`, at an allocation by CUDA.
std::optional<std::string> address_at(const step &allocation, const host::target &place, const host::program &model);

} // namespace sheath::rewrite::memory
