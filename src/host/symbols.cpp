#include "host/symbols.hpp"

#include "frontend/diagnostics.hpp"
#include "frontend/kept.hpp"
#include "frontend/parse.hpp"
#include "host/interpret/definitions.hpp"

#include <clang/AST/Mangle.h>

namespace sheath::host {

llvm::Expected<symbols> symbols_of(const frontend::source &input, bool is_kept) {
  symbols found;
  if (input.language == ir::language::opencl)
    return found;
  auto unit = is_kept ? frontend::kept_syntax(input) : frontend::parse(input);
  if (!unit)
    return unit.takeError();
  clang::ASTNameGenerator names((*unit)->getASTContext());

  struct use_finder : clang::DynamicRecursiveASTVisitor {
    use_finder() { ShouldVisitImplicitCode = ShouldVisitTemplateInstantiations = true; }

    bool note(const clang::Decl *named, clang::SourceLocation where) {
      const auto *function = llvm::dyn_cast<clang::FunctionDecl>(named);
      if (function != nullptr && !function->isDefined() && !function->isDependentContext() && !is_system(*function))
        uses.insert({function, where});
      return true;
    }
    bool VisitDeclRefExpr(clang::DeclRefExpr *use) override { return note(use->getDecl(), use->getLocation()); }
    bool VisitMemberExpr(clang::MemberExpr *use) override { return note(use->getMemberDecl(), use->getExprLoc()); }
    bool VisitCXXConstructExpr(clang::CXXConstructExpr *use) override {
      return note(use->getConstructor(), use->getExprLoc());
    }

    llvm::MapVector<const clang::FunctionDecl *, clang::SourceLocation> uses;
  } finder;
  for (clang::Decl *each : (*unit)->getASTContext().getTranslationUnitDecl()->noload_decls())
    if (!is_system(*each))
      finder.TraverseDecl(each);
  for (const auto &[function, where] : finder.uses)
    found.undefined.push_back({frontend::location_of(where, (*unit)->getSourceManager()), names.getName(function)});

  const definitions defined(unit->get());
  for (const clang::FunctionDecl *each : defined.functions)
    if (each->isExternallyVisible())
      (each->hasAttr<clang::CUDAGlobalAttr>() ? found.kernels : found.functions).push_back(names.getName(each));
  return found;
}

} // namespace sheath::host
