#include "frontend/entry_points.hpp"

#include "frontend/diagnostics.hpp"
#include "frontend/extension.hpp"
#include "ir/members.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

namespace sheath::frontend {
namespace {

/// Further members of an argument go without names.
constexpr std::size_t most_members = 256;

ir::parameter describe(std::string name, clang::QualType type, const clang::ASTContext &syntax) {
  ir::parameter parameter{.name = std::move(name),
                          .size = static_cast<std::uint32_t>(syntax.getTypeSizeInChars(type).getQuantity()),
                          .is_signed = type->isSignedIntegerOrEnumerationType()};
  if (type->isImageType()) {
    parameter.kind = abi::argument_kind::pointer;
    parameter.element_size = 16; // four channels
  } else if (type->isPointerType() || type->isReferenceType()) {
    parameter.kind = abi::argument_kind::pointer;
    const clang::QualType element = syntax.getBaseElementType(type->getPointeeType());
    if (element->isObjectType() && !element->isIncompleteType())
      parameter.element_size = std::max<std::int64_t>(syntax.getTypeSizeInChars(element).getQuantity(), 1);
  }
  return parameter;
}

void add_members(const std::string &name, clang::QualType type, std::uint32_t offset, const clang::ASTContext &syntax,
                 std::vector<ir::member> &found) {
  const clang::RecordDecl *record = type->getAsRecordDecl();
  if (found.size() < most_members && (type->isIntegralOrEnumerationType() || type->isPointerType()))
    found.push_back({describe(name, type, syntax), offset});
  if (record == nullptr || record->isUnion() || found.size() == most_members)
    return;
  const clang::ASTRecordLayout &layout = syntax.getASTRecordLayout(record);
  llvm::DenseMap<const clang::FieldDecl *, llvm::StringRef> captured;
  if (const auto *derived = llvm::dyn_cast<clang::CXXRecordDecl>(record)) {
    for (const clang::CXXBaseSpecifier &base : derived->bases())
      if (!base.isVirtual())
        add_members(name, base.getType(),
                    offset + layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(), syntax,
                    found);
    for (const auto [field, capture] : llvm::zip(derived->fields(), derived->captures()))
      captured[field] = capture.capturesVariable() ? capture.getCapturedVar()->getName() : "this";
  }
  for (const clang::FieldDecl *field : record->fields())
    if (const llvm::StringRef own = captured.lookup_or(field, field->getName()); !field->isBitField())
      add_members(own.empty() ? name : name + '.' + own.str(), field->getType(),
                  offset + layout.getFieldOffset(field->getFieldIndex()) / 8, syntax, found);
}

ir::parameter describe(const clang::ParmVarDecl &written, llvm::Argument &argument) {
  const clang::QualType type = written.getType().getCanonicalType();
  ir::parameter parameter = describe(written.getName().empty() ? "parameter " + std::to_string(argument.getArgNo() + 1)
                                                               : written.getName().str(),
                                     type, written.getASTContext());
  if ((type->isPointerType() || type->isReferenceType()) &&
      argument.getType()->getPointerAddressSpace() == ir::space::local)
    parameter.kind = abi::argument_kind::local;
  std::vector<ir::member> members;
  if (type->isRecordType())
    add_members(parameter.name, type, 0, written.getASTContext(), members);
  ir::set_members(argument, members);
  return parameter;
}

ir::kernel named_after(const clang::FunctionDecl &written) {
  const clang::ASTContext &syntax = written.getASTContext();
  clang::PrintingPolicy policy = syntax.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  ir::kernel kernel;
  llvm::raw_string_ostream name(kernel.name);
  written.getNameForDiagnostic(name, policy, true);
  const clang::FunctionDecl *pattern = written.getTemplateInstantiationPattern();
  kernel.where = location_of((pattern != nullptr ? pattern : &written)->getLocation(), syntax.getSourceManager());
  return kernel;
}

void read_size_limits(ir::kernel &kernel) {
  if (const llvm::MDNode *sizes = kernel.function->getMetadata("reqd_work_group_size")) {
    kernel.required_items.emplace();
    for (const auto [axis, size] : llvm::enumerate(*kernel.required_items))
      size = llvm::mdconst::extract<llvm::ConstantInt>(sizes->getOperand(axis))->getZExtValue();
  }
  std::uint32_t bound = 0;
  if (!kernel.function->getFnAttribute("nvvm.maxntid").getValueAsString().getAsInteger(10, bound) && bound != 0)
    kernel.max_items = std::min(kernel.max_items, bound);
}

void collect_uninstantiated(const clang::DeclContext &scope, std::vector<ir::kernel> &found) {
  for (const clang::Decl *declaration : scope.noload_decls()) { // the precompiled prelude has none
    if (declaration->getASTContext().getSourceManager().isInSystemHeader(declaration->getLocation()))
      continue;
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      collect_uninstantiated(*llvm::cast<clang::DeclContext>(declaration), found);
    const auto *pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration);
    if (pattern != nullptr && pattern->isThisDeclarationADefinition() &&
        pattern->getTemplatedDecl()->hasAttr<clang::CUDAGlobalAttr>() &&
        llvm::none_of(pattern->specializations(), [](const clang::FunctionDecl *each) { return each->isDefined(); }))
      found.push_back(named_after(*pattern->getTemplatedDecl()));
  }
}

} // namespace

std::optional<ir::kernel> as_kernel(llvm::Function &function, const clang::FunctionDecl &written) {
  if (written.param_size() != function.arg_size() || function.hasStructRetAttr())
    return std::nullopt;
  ir::kernel kernel = named_after(written);
  kernel.function = &function;
  for (const auto [parameter, argument] : llvm::zip_equal(written.parameters(), function.args()))
    kernel.parameters.push_back(describe(*parameter, argument));
  return kernel;
}

std::vector<ir::kernel> find_entry_points(const device_unit &unit) {
  std::vector<ir::kernel> kernels;
  for (llvm::Function &function : unit.module) {
    if (function.isDeclaration() || function.getCallingConv() != llvm::CallingConv::PTX_Kernel)
      continue;
    const clang::FunctionDecl *written = unit.declaration_of(function);
    if (written == nullptr || unit.syntax.getSourceManager().isInSystemHeader(written->getLocation()))
      continue;
    read_size_limits(kernels.emplace_back(as_kernel(function, *written).value()));
  }
  std::ranges::stable_sort(kernels, {}, &ir::kernel::where);
  return kernels;
}

std::vector<ir::kernel> uninstantiated_kernels(const clang::ASTContext &syntax) {
  std::vector<ir::kernel> found;
  collect_uninstantiated(*syntax.getTranslationUnitDecl(), found);
  return found;
}

} // namespace sheath::frontend
