#include "frontend/users_functions.hpp"

#include "frontend/diagnostics.hpp"
#include "frontend/sycl/linkage.hpp"
#include "ir/normalise.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>

namespace sheath::frontend {
namespace {

bool is_kernel(const clang::FunctionDecl &written, const std::set<report::location> &kernels) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&written);
  if (method != nullptr && method->getOverloadedOperator() == clang::OO_Call)
    return kernels.contains(
        location_of(method->getParent()->getLocation(), written.getASTContext().getSourceManager()));
  return written.hasAttr<clang::CUDAGlobalAttr>() || written.hasAttr<clang::DeviceKernelAttr>();
}

std::string name_of(const clang::FunctionDecl &written) {
  const clang::ASTContext &syntax = written.getASTContext();
  if (clang::isLambdaCallOperator(&written))
    return "lambda_" + std::to_string(location_of(written.getLocation(), syntax.getSourceManager()).line);
  clang::PrintingPolicy policy = syntax.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.AnonymousTagLocations = false;
  std::string name;
  llvm::raw_string_ostream out(name);
  written.getNameForDiagnostic(out, policy, true);
  return name;
}

} // namespace

bool is_portable(const llvm::Function &function) { return function.getName().ltrim("_ZNK").starts_with("6sheath"); }

void keep_users_functions(const device_unit &unit, llvm::ArrayRef<ir::kernel> kernels) {
  std::set<report::location> places;
  for (const ir::kernel &each : kernels)
    places.insert(each.where);
  for (llvm::Function &function : unit.module) {
    const clang::FunctionDecl *written = function.isDeclaration() ? nullptr : unit.declaration_of(function);
    if (written == nullptr || written->isDefaulted() || is_kernel(*written, places) ||
        unit.syntax.getSourceManager().isInSystemHeader(written->getLocation()) || is_portable(function))
      continue;
    // SYCL's device pass also has the host's functions.
    ir::keep_apart(function, name_of(*written), !unit.syntax.getLangOpts().isSYCL() || crosses_files(function, unit));
  }
}

} // namespace sheath::frontend
