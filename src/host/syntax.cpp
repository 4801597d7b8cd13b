#include "host/syntax.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace sheath::host {

bool is_system(const clang::Decl &declaration) {
  const clang::SourceManager &sources = declaration.getASTContext().getSourceManager();
  return declaration.getLocation().isValid() &&
         sources.isInSystemHeader(sources.getExpansionLoc(declaration.getLocation()));
}

llvm::StringRef library_of(const clang::Decl &declaration) {
  llvm::StringRef name;
  for (const clang::DeclContext *around = declaration.getDeclContext(); around != nullptr; around = around->getParent())
    if (const auto *scope = llvm::dyn_cast<clang::NamespaceDecl>(around); scope && !scope->isAnonymousNamespace())
      name = scope->getName();
  return name;
}

llvm::StringRef plain_name(const clang::NamedDecl *declaration) {
  return declaration != nullptr && declaration->getIdentifier() != nullptr ? declaration->getName() : "";
}

llvm::StringRef name_in(llvm::StringRef library, const clang::NamedDecl *declared) {
  return declared != nullptr && library_of(*declared) == library ? plain_name(declared) : "";
}

llvm::StringRef class_in(llvm::StringRef library, clang::QualType type) {
  return type.isNull() ? ""
                       : name_in(library, type.getNonReferenceType()->getPointeeOrArrayElementType()->getAsTagDecl());
}

llvm::StringRef callee_name(const clang::Stmt &node) {
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
  return plain_name(call == nullptr ? nullptr : call->getDirectCallee());
}

const clang::Expr *bare(const clang::Expr *expression) {
  for (const clang::Expr *outer = nullptr; expression != outer;)
    expression = (outer = expression)->IgnoreImplicit()->IgnoreParenCasts();
  return expression;
}

const clang::VarDecl *variable_of(const clang::Expr *expression) {
  const auto *name =
      expression == nullptr ? nullptr : llvm::dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
  return name == nullptr ? nullptr : llvm::dyn_cast<clang::VarDecl>(name->getDecl());
}

bool acts_by_itself(const clang::Expr &node) {
  const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(&node);
  const auto *binary = llvm::dyn_cast<clang::BinaryOperator>(&node);
  return (unary != nullptr && unary->isIncrementDecrementOp()) || (binary != nullptr && binary->isAssignmentOp()) ||
         (!node.getType().isNull() && node.getType().isVolatileQualified()) ||
         llvm::isa<clang::CXXNewExpr, clang::CXXDeleteExpr, clang::CXXThrowExpr, clang::AtomicExpr, clang::VAArgExpr,
                   clang::CXXDefaultInitExpr, clang::CoroutineSuspendExpr>(node);
}

const clang::Stmt *find_in(const clang::Stmt *code, node_test is_wanted) {
  for (llvm::SmallVector<const clang::Stmt *, 32> pending{code}; !pending.empty();)
    if (const clang::Stmt *node = pending.pop_back_val()) {
      if (is_wanted(*node))
        return node;
      const std::size_t others = pending.size();
      llvm::append_range(pending, node->children());
      std::reverse(pending.begin() + others, pending.end());
    }
  return nullptr;
}

void for_each_node(const clang::Stmt *code, llvm::function_ref<void(const clang::Stmt &)> visit) {
  find_in(code, [&](const clang::Stmt &node) {
    visit(node);
    return false;
  });
}

unsigned count_uses(const clang::Stmt *code, const clang::VarDecl &variable) {
  unsigned uses = 0;
  for_each_node(code, [&](const clang::Stmt &node) {
    const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(&node);
    uses += name != nullptr && name->getDecl() == &variable ? 1 : 0;
  });
  return uses;
}

} // namespace sheath::host
