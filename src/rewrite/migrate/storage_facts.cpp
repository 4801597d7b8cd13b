#include "rewrite/migrate/storage_facts.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::migrate {
namespace {

template <class Attribute>
bool is_marked(const clang::VarDecl &variable) {
  return llvm::any_of(variable.specific_attrs<Attribute>(), [](const auto *each) { return !each->isImplicit(); });
}

bool takes_an_address(const clang::Stmt *code) {
  const auto *cast = llvm::dyn_cast_if_present<clang::CastExpr>(code);
  const auto *unary = llvm::dyn_cast_if_present<clang::UnaryOperator>(code);
  if (code == nullptr || llvm::isa<clang::CallExpr>(code))
    return false;
  return (cast != nullptr && (cast->getCastKind() == clang::CK_ArrayToPointerDecay ||
                              cast->getCastKind() == clang::CK_FunctionToPointerDecay)) ||
         (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) ||
         llvm::any_of(code->children(), takes_an_address);
}

storage::kind kind_of(const clang::VarDecl &variable) {
  if (variable.hasAttr<clang::CUDASharedAttr>())
    return variable.hasExternalStorage() ? storage::kind::dynamic : storage::kind::local;
  const auto is_managed = [](const clang::AnnotateAttr *each) { return each->getAnnotation() == "sheath.managed"; };
  return llvm::any_of(variable.specific_attrs<clang::AnnotateAttr>(), is_managed) ? storage::kind::managed
                                                                                  : storage::kind::global;
}

/// The arguments of a variable template's instance, if they are all types.
std::string arguments_of(const clang::VarDecl &variable) {
  const auto *instance = llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(&variable);
  std::vector<std::string> types;
  for (const clang::TemplateArgument &each :
       instance != nullptr ? instance->getTemplateArgs().asArray() : llvm::ArrayRef<clang::TemplateArgument>()) {
    if (each.getKind() != clang::TemplateArgument::Type)
      return "";
    types.push_back(spell(each.getAsType(), variable.getASTContext()));
  }
  return llvm::join(types, ", ");
}

/// Adds a test for each parameter that can be tested.
void add_tests(const clang::TemplateParameterList *parameters, llvm::ArrayRef<clang::TemplateArgument> arguments,
               std::vector<std::string> &tests) {
  for (const auto [parameter, argument] : llvm::zip(*parameters, arguments)) {
    const std::string name = parameter->getName().str();
    if (name.empty() || parameter->isImplicit())
      continue;
    if (argument.getKind() == clang::TemplateArgument::Type)
      tests.push_back("std::is_same_v<" + name + ", " + spell(argument.getAsType(), parameter->getASTContext()) + ">");
    else if (argument.getKind() == clang::TemplateArgument::Integral)
      tests.push_back("long(" + name + ") == " + llvm::toString(argument.getAsIntegral().extOrTrunc(64), 10, true));
  }
}

/// What is true of the template parameters around a local variable in this instance of it.
std::string condition_of(const clang::VarDecl &variable) {
  std::vector<std::string> tests;
  const auto &function = *llvm::cast<clang::FunctionDecl>(variable.getParentFunctionOrMethod());
  const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  if (pattern == nullptr)
    return "";
  if (pattern->getDescribedTemplateParams() != nullptr && function.getTemplateSpecializationArgs() != nullptr)
    add_tests(pattern->getDescribedTemplateParams(), function.getTemplateSpecializationArgs()->asArray(), tests);
  if (const auto *owner = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(function.getParent())) {
    const unsigned lists = pattern->getNumTemplateParameterLists();
    if (const clang::TemplateParameterList *parameters =
            lists != 0 ? pattern->getTemplateParameterList(lists - 1)
                       : llvm::cast<clang::Decl>(pattern->getParent())->getDescribedTemplateParams())
      add_tests(parameters, owner->getTemplateInstantiationArgs().asArray(), tests);
  }
  return llvm::join(tests, " && ");
}

bool is_named_by_macro(const clang::VarDecl &variable) {
  const clang::SourceManager &sources = variable.getASTContext().getSourceManager();
  return sources.isWrittenInScratchSpace(sources.getSpellingLoc(variable.getLocation())) ||
         (sources.isMacroArgExpansion(variable.getLocation()) && !sources.isMacroArgExpansion(variable.getBeginLoc()));
}

std::string obstacle_in(const clang::VarDecl &variable) {
  if (is_named_by_macro(variable))
    return "a macro declares this variable from its argument; write the declaration out";
  if (variable.hasAttr<clang::CUDASharedAttr>() && variable.isLocalVarDecl())
    return "";
  if (variable.isLocalVarDecl() || variable.isStaticDataMember())
    return "a device variable must be at namespace scope; move it there";
  if (llvm::isa<clang::VarTemplateSpecializationDecl>(variable) &&
      (arguments_of(variable).empty() || kind_of(variable) != storage::kind::global))
    return "a variable template must be __device__ or __constant__, and take only types; write its instances out";
  if (takes_an_address(variable.getInit()))
    return "this device variable starts with an address, which only CUDA's loader can fill in; set it in a kernel";
  return "";
}

} // namespace

bool is_on_device(const clang::VarDecl &variable) {
  return is_marked<clang::CUDADeviceAttr>(variable) || is_marked<clang::CUDAConstantAttr>(variable);
}

std::string storage_key(const clang::VarDecl &variable) {
  const clang::ASTContext &context = variable.getASTContext();
  if (variable.getDescribedVarTemplate() != nullptr || llvm::isa<clang::VarTemplatePartialSpecializationDecl>(variable))
    return "";
  if (variable.hasAttr<clang::CUDASharedAttr>()) {
    if (variable.hasExternalStorage() && variable.isLocalVarDecl())
      return "dynamic";
    const auto [file, offset] = place_of(variable.getLocation(), context);
    return llvm::formatv("{0}:{1,10}", file, offset);
  }
  const bool is_table = variable.getType().isConstant(context) && variable.getAnyInitializer() != nullptr;
  if (is_table || !is_on_device(variable))
    return "";
  return variable.getQualifiedNameAsString() + arguments_of(variable) + " " +
         variable.getType().getCanonicalType().getAsString();
}

void note_storage(const clang::VarDecl &variable, facts &known) {
  const clang::ASTContext &context = variable.getASTContext();
  const std::string key = storage_key(variable);
  const place name = place_of(variable.getLocation(), context);
  if (std::string why = obstacle_in(variable); !why.empty()) {
    known.obstacles[name] = std::move(why);
    if (is_named_by_macro(variable))
      known.in_macros.insert(name);
    return;
  }
  storage &found = known.storages[key];
  found.arguments = arguments_of(variable);
  if (found.arguments.empty())
    known.variables[name] = {key, variable.isFirstDecl()};
  else
    known.template_declarations[name].storages.insert(key);

  const clang::QualType type = variable.getType();
  found.where = kind_of(variable);
  found.name = key == "dynamic" ? key : variable.getName().str();
  found.is_extern |= variable.hasExternalStorage();
  if (!variable.isLocalVarDecl()) {
    found.reference = spell(context.getLValueReferenceType(type), context, "@");
    found.scope.clear();
    for (const clang::DeclContext *outer = variable.getDeclContext(); outer != nullptr; outer = outer->getParent())
      if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(outer); space && !space->isAnonymousNamespace())
        found.scope.insert(0, space->getName().str() + "::");
  }
  if (!type->isDependentType() && !type->isIncompleteType() && !variable.hasDependentAlignment()) {
    found.size = std::max<std::uint64_t>(found.size, context.getTypeSizeInChars(type).getQuantity());
    found.alignment = std::max<std::uint64_t>(found.alignment, context.getDeclAlign(&variable, true).getQuantity());
  }
  // CUDA's is empty where the hardware sets memory aside. The portable header's is not.
  if (const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
      record && record->getName() == "block_tile_memory")
    std::tie(found.size, found.alignment) = std::pair(1152, 16);
}

void note_held_together(const std::set<const clang::VarDecl *> &variables, facts &known) {
  const clang::VarDecl &any = **variables.begin();
  std::set<std::string> conditions;
  for (const clang::VarDecl *each : variables)
    conditions.insert(condition_of(*each));
  const auto found = known.storages.find(storage_key(any));
  if (conditions.size() == variables.size() && !conditions.contains("") && found != known.storages.end())
    found->second.held_together.insert(std::move(conditions));
  else
    known.obstacles[place_of(any.getLocation(), any.getASTContext())] =
        "one kernel has two instances of this __shared__ variable; declare them in the kernel, and pass them";
}

} // namespace sheath::rewrite::migrate
