#include "host/foreign_kernels.hpp"

#include "frontend/diagnostics.hpp"
#include "frontend/kept.hpp"
#include "frontend/parse.hpp"
#include "host/interpret/definitions.hpp"

namespace sheath::host {
namespace {

struct use_finder : clang::DynamicRecursiveASTVisitor {
  use_finder() { ShouldVisitTemplateInstantiations = true; }

  bool VisitDeclRefExpr(clang::DeclRefExpr *use) override {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(use->getDecl());
    if (function != nullptr && function->hasAttr<clang::CUDAGlobalAttr>() && !function->isDefined())
      found.push_back({frontend::location_of(use->getLocation(), function->getASTContext().getSourceManager()),
                       function->getQualifiedNameAsString()});
    return true;
  }

  std::vector<report::related_place> found;
};

} // namespace

llvm::Expected<std::vector<report::related_place>> foreign_kernels(const frontend::source &input, bool is_kept) {
  use_finder finder;
  if (input.language != ir::language::cuda)
    return finder.found;
  auto unit = is_kept ? frontend::kept_syntax(input) : frontend::parse(input);
  if (!unit)
    return unit.takeError();
  for (clang::Decl *each : (*unit)->getASTContext().getTranslationUnitDecl()->noload_decls())
    if (!is_system(*each))
      finder.TraverseDecl(each);
  return std::move(finder.found);
}

} // namespace sheath::host
