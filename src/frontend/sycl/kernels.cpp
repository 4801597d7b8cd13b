#include "frontend/sycl/sycl.hpp"

#include "frontend/diagnostics.hpp"
#include "frontend/sycl/closure.hpp"
#include "frontend/sycl/traits.hpp"
#include "ir/traits.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Regex.h>

namespace sheath::frontend {
namespace {

bool is_library(const clang::Decl &declaration) {
  return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

/// The first class of the user's in `type`, looking through the library's templates.
const clang::CXXRecordDecl *users_class(clang::QualType type) {
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record == nullptr || !is_library(*record))
    return record;
  if (const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record))
    for (const clang::TemplateArgument &argument : instance->getTemplateArgs().asArray())
      if (argument.getKind() == clang::TemplateArgument::Type)
        if (const clang::CXXRecordDecl *found = users_class(argument.getAsType()))
          return found;
  return nullptr;
}

/// The user's function object, inside the library's wrappers.
const clang::CXXRecordDecl *users_functor(clang::QualType closure) {
  const clang::CXXRecordDecl *record = closure->getAsCXXRecordDecl();
  if (record == nullptr || !is_library(*record))
    return record;
  for (const clang::FieldDecl *field : record->fields())
    if (field->getName() == "user")
      return users_functor(field->getType());
  return users_class(closure);
}

llvm::Type *parameter_type(const closure_part &part, const device_unit &unit) {
  if (part.parameter.kind == abi::argument_kind::local)
    return llvm::PointerType::get(unit.module.getContext(), ir::space::local);
  if (!part.is_scalar)
    return llvm::PointerType::get(unit.module.getContext(), ir::space::generic);
  return clang::CodeGen::convertTypeForMemory(unit.generator.CGM(), part.type);
}

/// Moves the body of Clang's outlined function into one that rebuilds the closure from separate parameters.
llvm::Function *with_parameters(llvm::Function &outlined, llvm::ArrayRef<closure_part> parts, clang::QualType closure,
                                const device_unit &unit) {
  llvm::SmallVector<llvm::Type *> types;
  for (const closure_part &part : parts)
    types.push_back(parameter_type(part, unit));
  auto *function = llvm::Function::Create(llvm::FunctionType::get(outlined.getReturnType(), types, false),
                                          llvm::GlobalValue::ExternalLinkage, "", unit.module);
  function->takeName(&outlined);
  function->addFnAttrs(llvm::AttrBuilder(function->getContext(), outlined.getAttributes().getFnAttrs()));
  function->setSubprogram(outlined.getSubprogram());
  function->splice(function->end(), &outlined);

  llvm::IRBuilder<> builder(&function->getEntryBlock(), function->getEntryBlock().begin());
  const auto bytes = [&](std::uint64_t count) { return llvm::ArrayType::get(builder.getInt8Ty(), count); };
  llvm::AllocaInst *memory = builder.CreateAlloca(bytes(unit.syntax.getTypeSizeInChars(closure).getQuantity()));
  memory->setAlignment(unit.syntax.getTypeAlignInChars(closure).getAsAlign());
  builder.SetInsertPoint(function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());

  for (auto [argument, part] : llvm::zip_equal(function->args(), parts)) {
    argument.setName(part.parameter.name);
    llvm::Value *place = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), memory, part.parameter.closure_offset);
    const llvm::Align alignment = llvm::commonAlignment(memory->getAlign(), part.parameter.closure_offset);
    if (!part.is_scalar) {
      argument.addAttr(llvm::Attribute::getWithByValType(builder.getContext(), bytes(part.parameter.size)));
      const llvm::Align own = std::min(alignment, unit.syntax.getTypeAlignInChars(part.type).getAsAlign());
      argument.addAttr(llvm::Attribute::getWithAlignment(builder.getContext(), own));
      builder.CreateMemCpy(place, alignment, &argument, own, part.parameter.size);
    } else if (part.parameter.kind == abi::argument_kind::local) {
      builder.CreateAlignedStore(builder.CreateAddrSpaceCast(&argument, builder.getPtrTy()), place, alignment);
    } else {
      builder.CreateAlignedStore(&argument, place, alignment);
    }
  }
  if (!outlined.arg_empty())
    outlined.getArg(0)->replaceAllUsesWith(memory);
  outlined.setSubprogram(nullptr);
  outlined.setComdat(nullptr);
  outlined.setLinkage(llvm::GlobalValue::ExternalLinkage);
  return function;
}

struct without_paths final : clang::PrintingCallbacks {
  [[nodiscard]] std::string remapPath(llvm::StringRef /*path*/) const override { return ""; }
};

/// `(lambda at :12:7)` becomes `(lambda at line 12)`.
std::string with_lines(std::string name) {
  static const llvm::Regex place(" at :([0-9]+):[0-9]+");
  while (place.match(name))
    name = place.sub(" at line \\1", name);
  return name;
}

} // namespace

std::vector<const clang::SYCLKernelInfo *> sycl_entry_points(const device_unit &unit) {
  llvm::StringMap<const clang::SYCLKernelInfo *> by_symbol;
  for (const auto &entry : unit.syntax.SYCLKernels)
    by_symbol[entry.second.GetKernelName()] = &entry.second;
  std::vector<const clang::SYCLKernelInfo *> found;
  for (const llvm::Function &function : unit.module)
    if (const clang::SYCLKernelInfo *entry = by_symbol.lookup(function.getName()))
      found.push_back(entry);
  return found;
}

std::string sycl_kernel_name(clang::QualType name_type, const clang::ASTContext &syntax) {
  clang::PrintingPolicy policy = syntax.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.SuppressTagKeyword = true;
  const without_paths places; // which tell apart the instances of a template for several lambdas
  policy.Callbacks = &places;
  const clang::CXXRecordDecl *record = users_class(name_type);
  if (record == nullptr)
    return with_lines(name_type.getAsString(policy));
  if (!record->isLambda())
    return with_lines(clang::QualType(syntax.getCanonicalTagType(record)).getAsString(policy));

  const clang::DeclContext *owner = record->getDeclContext();
  while (llvm::isa<clang::CXXMethodDecl>(owner) && llvm::cast<clang::CXXMethodDecl>(owner)->getParent()->isLambda())
    owner = owner->getParent()->getParent();
  std::string name;
  llvm::raw_string_ostream out(name);
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(owner)) {
    function->getNameForDiagnostic(out, policy, true);
    out << "::";
  }
  out << "lambda_" << location_of(record->getLocation(), syntax.getSourceManager()).line;
  return with_lines(name);
}

llvm::Expected<std::vector<ir::kernel>> find_sycl_kernels(const device_unit &unit) {
  std::vector<ir::kernel> kernels;
  llvm::Error refusals = llvm::Error::success();
  trait_finder finder(unit);
  for (const clang::SYCLKernelInfo *entry : sycl_entry_points(unit)) {
    const clang::FunctionDecl *declaration = entry->getKernelEntryPointDecl();
    const clang::CXXRecordDecl *functor =
        declaration->getNumParams() == 1 ? users_functor(declaration->getParamDecl(0)->getType()) : nullptr;
    const clang::SourceManager &sources = unit.syntax.getSourceManager();
    if (declaration->getNumParams() != 1 || !declaration->getParamDecl(0)->getType()->isRecordType())
      return llvm::joinErrors(std::move(refusals),
                              report::refusal("kernel.capture", "a kernel's entry point must take one function object",
                                              location_of(declaration->getLocation(), sources)));

    const clang::QualType closure = declaration->getParamDecl(0)->getType();
    llvm::Expected<std::vector<closure_part>> parts = unpack_closure(closure, unit.syntax);
    if (!parts) {
      refusals = llvm::joinErrors(std::move(refusals), parts.takeError());
      continue;
    }
    ir::kernel &kernel = kernels.emplace_back();
    llvm::Function &outlined = *unit.module.getFunction(entry->GetKernelName());
    const std::vector<abi::trait> &traits = finder.traits_of(outlined);
    kernel.function = with_parameters(outlined, *parts, closure, unit);
    ir::set_traits(*kernel.function, traits);
    kernel.name = sycl_kernel_name(entry->getKernelNameType(), unit.syntax);
    kernel.where = location_of(functor != nullptr ? functor->getLocation() : declaration->getLocation(), sources);
    kernel.closure_size = unit.syntax.getTypeSizeInChars(closure).getQuantity();
    for (const closure_part &part : *parts)
      kernel.parameters.push_back(part.parameter);
  }
  if (refusals)
    return refusals;

  // A kernel's constants are its own copies: the host has others with the same names. Variables that only host code
  // uses must go with that code.
  for (llvm::GlobalVariable &variable : llvm::make_early_inc_range(unit.module.globals())) {
    if (variable.isDeclaration())
      continue;
    if (variable.hasAppendingLinkage()) { // constructors, annotations and the like would keep that code
      variable.eraseFromParent();
      continue;
    }
    variable.setComdat(nullptr);
    variable.setVisibility(llvm::GlobalValue::DefaultVisibility);
    variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  return kernels;
}

} // namespace sheath::frontend
