// Questions that both walks over a CUDA syntax tree ask.
#pragma once

#include "rewrite/migrate/facts.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Frontend/ASTUnit.h>

namespace sheath::rewrite::migrate {

/// Whether `where` is in a header of the CUDA toolkit, or in one of Clang's that stands in for one.
bool is_in_cuda_header(clang::SourceLocation where, const clang::SourceManager &sources);

bool is_cudas(const clang::Decl &declared);

/// Whether the user wrote it. Clang declares a built-in function where it is first used, which does not count.
bool is_own(const clang::Decl &declared);

/// Whether the user marked it `__global__` or `__device__`.
bool is_device_function(const clang::FunctionDecl &declared);

/// Where a token is spelled. For a pasted token that is where the macro is used, at which no other fact applies.
place place_of(clang::SourceLocation token, const clang::ASTContext &context);

/// A type as the migrated code can spell it, declaring `name` if that is given.
std::string spell(clang::QualType type, const clang::ASTContext &context, llvm::StringRef name = "");

/// Walks the user's code, templates and their instances alike, and knows which function it is in.
class users_code_visitor : public clang::DynamicRecursiveASTVisitor {
public:
  users_code_visitor(clang::ASTUnit &unit, facts &known);

  bool TraverseDecl(clang::Decl *declared) override;
  bool TraverseLambdaExpr(clang::LambdaExpr *lambda) override;
  bool TraverseConstantExpr(clang::ConstantExpr *constant) override;
  bool TraverseTemplateArgumentLoc(const clang::TemplateArgumentLoc &argument) override;

protected:
  /// The innermost function or lambda, or null.
  const clang::FunctionDecl *current() const { return enclosing_.empty() ? nullptr : enclosing_.back(); }
  bool on_device() const;

  /// Whether this is in an expression that the compiler evaluates.
  bool is_constant_here() const { return is_constant_; }
  place at(clang::SourceLocation token) const { return place_of(token, context_); }

  clang::ASTUnit &unit_;
  clang::ASTContext &context_;
  facts &known_;
  std::vector<const clang::FunctionDecl *> enclosing_;

private:
  bool is_constant_ = false;
};

} // namespace sheath::rewrite::migrate
