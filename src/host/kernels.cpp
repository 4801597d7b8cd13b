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

clang::TypeInfoChars layout_of(const clang::CXXRecordDecl &closure) {
  return closure.getASTContext().getTypeInfoInChars(closure.getASTContext().getCanonicalTagType(&closure));
}

/// The closure of a launch over a `range` has that range after the user's function object.
std::uint64_t closure_size(const kernel_launch &launch) {
  const clang::TypeInfoChars own = layout_of(*launch.closure);
  if (launch.range_dimensions == 0)
    return own.Width.getQuantity();
  return llvm::alignTo(llvm::alignTo(own.Width.getQuantity(), 8) + 8 * launch.range_dimensions,
                       own.Align.getQuantity());
}

bool is_sycl_kernel(const step &at, const ir::kernel &kernel) {
  const kernel_launch &launch = *at.launch;
  return is_written_at(*launch.closure, kernel.where) &&
         (at.kind != action::launch || kernel.closure_size == closure_size(launch)) &&
         frontend::sycl_kernel_name(clang::QualType(launch.name, 0), launch.closure->getASTContext()) == kernel.name;
}

bool is_named_by_host(const program &model, const ir::kernel &kernel) {
  return kernel.closure_size != 0 || llvm::any_of(model.objects, [&](const object &each) {
           return each.kind == storage::function && is_cuda_kernel(*each.function, kernel);
         });
}

std::string parameter_name(const argument &passed) {
  constexpr std::array names{"", "extent", "offset", "spacing", "step", "reach"};
  const bool is_index = passed.parameter <= static_cast<unsigned>(library_field::offset);
  return names[passed.parameter] + (is_index ? "[" + std::to_string(passed.offset) + "]" : "");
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
  const clang::CXXRecordDecl *first = nullptr;
  for_each_step(model.steps, [&](const step &each) {
    const kernel_launch *launch = each.launch.get();
    if (launch == nullptr || (launch->closure == nullptr && launch->kernel == nullptr) ||
        !(launch->closure != nullptr ? is_sycl_kernel(each, kernel) : is_cuda_kernel(*launch->kernel, kernel)))
      return;
    // Two closures of one file that have the same name and place cannot be told apart.
    first = first != nullptr ? first : launch->closure;
    found.has_unseen |= first != launch->closure && &first->getASTContext() == &launch->closure->getASTContext();
    (each.kind == action::launch ? found.steps : found.glimpsed).push_back(&each);
  });
  if (found.has_unseen)
    found = {.has_unseen = true};
  for (const clang::FunctionDecl *each : model.unfollowed) {
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(each);
    found.has_unseen |=
        method != nullptr ? is_written_at(*method->getParent(), kernel.where) : is_cuda_kernel(*each, kernel);
  }
  found.has_others = found.has_unseen || !found.glimpsed.empty();
  found.has_unseen |=
      found.steps.empty() && found.glimpsed.empty() && model.has_main && is_named_by_host(model, kernel);
  return found;
}

bool is_librarys(const kernel_launch &launch, std::uint32_t closure_offset) {
  return launch.closure != nullptr && closure_offset >= layout_of(*launch.closure).Width.getQuantity();
}

std::optional<std::size_t> parameter_for(const ir::kernel &kernel, const kernel_launch &launch,
                                         const argument &passed) {
  if (launch.closure == nullptr)
    return passed.parameter < kernel.parameters.size() ? std::optional(passed.parameter) : std::nullopt;
  for (const auto [index, each] : llvm::enumerate(kernel.parameters))
    if (passed.parameter != 0 ? is_librarys(launch, each.closure_offset) && each.name == parameter_name(passed)
                              : each.closure_offset <= passed.offset && passed.offset < each.closure_offset + each.size)
      return index;
  return std::nullopt;
}

} // namespace sheath::host
