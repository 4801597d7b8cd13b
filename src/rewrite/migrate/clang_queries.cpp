#include "rewrite/migrate/clang_queries.hpp"

#include "frontend/toolchain.hpp"
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/syntax.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/QualTypeNames.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

namespace sheath::rewrite::migrate {

bool is_in_cuda_header(clang::SourceLocation where, const clang::SourceManager &sources) {
  const llvm::StringRef path = where.isValid() ? sources.getFilename(sources.getExpansionLoc(where)) : "";
  return path.contains("libexec/sheath/cuda/") || path.ends_with("sheath/prelude/cuda.h") ||
         path.contains("sheath/prelude/toolkit/") || llvm::sys::path::filename(path).starts_with("__clang_cuda_");
}

bool is_cudas(const clang::Decl &declared) {
  return is_in_cuda_header(declared.getLocation(), declared.getASTContext().getSourceManager());
}

bool is_own(const clang::Decl &declared) {
  const clang::FunctionDecl *function = declared.getAsFunction();
  return is_users(declared.getLocation(), declared.getASTContext()) &&
         !(function != nullptr && function->isImplicit() && function->getBuiltinID() != 0);
}

bool is_device_function(const clang::FunctionDecl &declared) {
  const auto *device = declared.getMostRecentDecl()->getAttr<clang::CUDADeviceAttr>();
  return declared.hasAttr<clang::CUDAGlobalAttr>() || (device != nullptr && !device->isImplicit());
}

place place_of(clang::SourceLocation token, const clang::ASTContext &context) {
  std::optional<span> spelled = spelling_of(token, context);
  if (!spelled)
    spelled = spelling_of(context.getSourceManager().getExpansionLoc(token), context);
  return spelled ? place{std::move(spelled->file), spelled->begin} : place{};
}

std::string spell(clang::QualType type, const clang::ASTContext &context, llvm::StringRef name) {
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = policy.SuppressTagKeyword = true;
  std::string text;
  llvm::raw_string_ostream out(text);
  clang::TypeName::getFullyQualifiedType(type, context).print(out, policy, name);
  return translate_type(text);
}

users_code_visitor::users_code_visitor(clang::ASTUnit &unit, facts &known)
    : unit_(unit), context_(unit.getASTContext()), known_(known) {
  ShouldVisitTemplateInstantiations = true;
}

bool users_code_visitor::TraverseDecl(clang::Decl *declared) {
  const auto *function = llvm::dyn_cast_if_present<clang::FunctionDecl>(declared);
  const auto *variable = llvm::dyn_cast_if_present<clang::VarDecl>(declared);
  const llvm::SaveAndRestore constant(
      is_constant_, function == nullptr && (is_constant_ || (variable != nullptr && variable->isConstexpr()) ||
                                            llvm::isa_and_present<clang::StaticAssertDecl>(declared)));
  if (function != nullptr)
    enclosing_.push_back(function);
  clang::DynamicRecursiveASTVisitor::TraverseDecl(declared);
  if (function != nullptr)
    enclosing_.pop_back();
  return true;
}

bool users_code_visitor::TraverseLambdaExpr(clang::LambdaExpr *lambda) {
  for (clang::Expr *initial : lambda->capture_inits())
    TraverseStmt(initial);
  const llvm::SaveAndRestore constant(is_constant_, false);
  enclosing_.push_back(lambda->getCallOperator());
  clang::DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
  if (const clang::FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
    for (clang::FunctionDecl *instance : generic->specializations())
      TraverseDecl(instance);
  enclosing_.pop_back();
  return true;
}

bool users_code_visitor::TraverseConstantExpr(clang::ConstantExpr *constant) {
  const llvm::SaveAndRestore inside(is_constant_, true);
  return clang::DynamicRecursiveASTVisitor::TraverseConstantExpr(constant);
}

bool users_code_visitor::TraverseTemplateArgumentLoc(const clang::TemplateArgumentLoc &argument) {
  const llvm::SaveAndRestore inside(is_constant_, true);
  return clang::DynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(argument);
}

bool users_code_visitor::on_device() const {
  return llvm::any_of(enclosing_, [](const clang::FunctionDecl *each) { return is_device_function(*each); });
}

} // namespace sheath::rewrite::migrate
