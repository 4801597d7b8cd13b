#include "host/kernels.hpp"

#include "frontend/diagnostics.hpp"
#include "frontend/kept.hpp"
#include "frontend/parse.hpp"
#include "frontend/sycl/sycl.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <llvm/Support/Parallel.h>
#include <llvm/Support/Path.h>

namespace sheath::host {
namespace {

bool is_written_at(const clang::Decl &declaration, const report::location &where) {
  const report::location written =
      frontend::location_of(declaration.getLocation(), declaration.getASTContext().getSourceManager());
  return written.line == where.line && written.column == where.column &&
         llvm::sys::path::filename(written.file) == llvm::sys::path::filename(where.file);
}

bool is_cuda_kernel(const clang::FunctionDecl &function, const ir::kernel &kernel) {
  const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  if (!function.hasAttr<clang::CUDAGlobalAttr>() ||
      !is_written_at(pattern != nullptr ? *pattern : function, kernel.where))
    return false;
  if (function.isExternC())
    return true;
  const std::unique_ptr<clang::MangleContext> mangler(function.getASTContext().createMangleContext());
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  mangler->mangleName(clang::GlobalDecl(&function, clang::KernelReferenceKind::Kernel), out);
  return kernel.function->getName() == symbol;
}

bool is_sycl_kernel(const kernel_launch &launch, const ir::kernel &kernel) {
  const clang::ASTContext &context = launch.closure->getASTContext();
  if (!is_written_at(*launch.closure, kernel.where))
    return false;
  // The closure of a launch over a `range` has that range after the user's function object.
  const auto own_size = context.getTypeSizeInChars(context.getCanonicalTagType(launch.closure)).getQuantity();
  return (launch.range_dimensions == 0
              ? kernel.closure_size == own_size
              : kernel.closure_size ==
                    llvm::alignTo(
                        llvm::alignTo(own_size, 8) + 8 * launch.range_dimensions,
                        context.getTypeAlignInChars(context.getCanonicalTagType(launch.closure)).getQuantity())) &&
         frontend::sycl_kernel_name(clang::QualType(launch.name, 0), context) == kernel.name;
}

} // namespace

llvm::Expected<parsed_program> parse_program(llvm::ArrayRef<frontend::source> sources,
                                             const std::map<std::string, std::string> &in_memory) {
  const bool keeps = frontend::is_worth_keeping(sources, in_memory);
  std::vector<std::unique_ptr<clang::ASTUnit>> trees(sources.size());
  if (llvm::Error error =
          llvm::parallelForEachError(llvm::to_vector(llvm::seq(sources.size())), [&](std::size_t index) -> llvm::Error {
            const frontend::source &each = sources[index];
            if (each.language == ir::language::opencl)
              return llvm::Error::success();
            return (keeps ? frontend::kept_syntax(each) : frontend::parse_quickly(each, in_memory))
                .moveInto(trees[index]);
          }))
    return error;
  parsed_program parsed;
  std::vector<clang::ASTUnit *> units;
  for (std::unique_ptr<clang::ASTUnit> &each : trees)
    if (each != nullptr)
      units.push_back(parsed.units.emplace_back(std::move(each)).get());
  parsed.model = build_model(units);
  return parsed;
}

kernel_launches launches_of(const program &model, const ir::kernel &kernel) {
  kernel_launches found;
  for_each_step(model.steps, [&](const step &each) {
    const kernel_launch *launch = each.launch.get();
    if (launch == nullptr || (launch->closure == nullptr && launch->kernel == nullptr) ||
        !(launch->closure != nullptr ? is_sycl_kernel(*launch, kernel) : is_cuda_kernel(*launch->kernel, kernel)))
      return;
    // Two closures of one file that have the same name and place cannot be told apart.
    const clang::CXXRecordDecl *first = found.steps.empty() ? launch->closure : found.steps.front()->launch->closure;
    found.has_others |= first != launch->closure && &first->getASTContext() == &launch->closure->getASTContext();
    found.steps.push_back(&each);
  });
  if (found.has_others)
    found.steps.clear();
  for (const clang::FunctionDecl *each : model.unfollowed) {
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(each);
    found.has_others |=
        method != nullptr ? is_written_at(*method->getParent(), kernel.where) : is_cuda_kernel(*each, kernel);
  }
  return found;
}

std::optional<std::size_t> parameter_for(const ir::kernel &kernel, const kernel_launch &launch,
                                         const argument &passed) {
  if (launch.closure == nullptr)
    return passed.parameter < kernel.parameters.size() ? std::optional(passed.parameter) : std::nullopt;
  for (const auto [index, each] : llvm::enumerate(kernel.parameters))
    if (each.closure_offset <= passed.offset && passed.offset < each.closure_offset + each.size)
      return index;
  return std::nullopt;
}

} // namespace sheath::host
