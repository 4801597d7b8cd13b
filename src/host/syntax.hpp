// Small questions about Clang's syntax trees, which the model, the rules and the rewrites all ask.
#pragma once

#include <clang/AST/ExprCXX.h>

namespace sheath::host {

/// Whether something is declared in a system header.
bool is_system(const clang::Decl &declaration);

/// The outermost named namespace around a declaration, or nothing.
llvm::StringRef library_of(const clang::Decl &declaration);

/// Its identifier, or nothing for an operator, a constructor or null.
llvm::StringRef plain_name(const clang::NamedDecl *declaration);

/// The name of something that is declared in namespace `library`, at any depth; otherwise nothing.
llvm::StringRef name_in(llvm::StringRef library, const clang::NamedDecl *declared);

/// The name of the class of a type, of what it points to or of its elements, if that is declared in `library`.
llvm::StringRef class_in(llvm::StringRef library, clang::QualType type);

/// The plain name of the function that a node calls directly, or nothing.
llvm::StringRef callee_name(const clang::Stmt &node);

/// Without parentheses, casts and what the compiler adds.
const clang::Expr *bare(const clang::Expr *expression);

/// The variable that an expression names, or null.
const clang::VarDecl *variable_of(const clang::Expr *expression);

/// Whether this node has an effect of its own, apart from those of its operands and of any function that it calls.
bool acts_by_itself(const clang::Expr &node);

using node_test = llvm::function_ref<bool(const clang::Stmt &)>;

/// The first node of `code` that is wanted, a parent before its children; or null. `code` may be null.
const clang::Stmt *find_in(const clang::Stmt *code, node_test is_wanted);

inline bool contains(const clang::Stmt *code, node_test is_wanted) { return find_in(code, is_wanted) != nullptr; }

/// In the order of `find_in`.
void for_each_node(const clang::Stmt *code, llvm::function_ref<void(const clang::Stmt &)> visit);

/// How often `code` names a variable.
unsigned count_uses(const clang::Stmt *code, const clang::VarDecl &variable);

} // namespace sheath::host
