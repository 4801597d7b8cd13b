#include "rewrite/migrate/storage_facts.hpp"

#include <clang/AST/Attr.h>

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

std::string obstacle_in(const clang::VarDecl &variable) {
  const clang::SourceManager &sources = variable.getASTContext().getSourceManager();
  if (sources.isMacroArgExpansion(variable.getLocation()) && !sources.isMacroArgExpansion(variable.getBeginLoc()))
    return "a macro declares this variable from its argument; write the declaration out";
  if (variable.hasAttr<clang::CUDASharedAttr>() && variable.isLocalVarDecl())
    return "";
  if (variable.isLocalVarDecl() || variable.isStaticDataMember() || variable.getDescribedVarTemplate() != nullptr)
    return "a device variable must be a plain one at namespace scope; move it there";
  if (takes_an_address(variable.getInit()))
    return "this device variable starts with an address, which only CUDA's loader can fill in; set it in a kernel";
  return "";
}

} // namespace

std::string storage_key(const clang::VarDecl &variable) {
  const clang::ASTContext &context = variable.getASTContext();
  if (variable.hasAttr<clang::CUDASharedAttr>()) {
    if (variable.hasExternalStorage() && variable.isLocalVarDecl())
      return "dynamic";
    const auto [file, offset] = place_of(variable.getLocation(), context);
    return llvm::formatv("{0}:{1,10}", file, offset);
  }
  const bool is_table = variable.getType().isConstant(context) && variable.getAnyInitializer() != nullptr;
  if (is_table || !(is_marked<clang::CUDADeviceAttr>(variable) || is_marked<clang::CUDAConstantAttr>(variable)))
    return "";
  return variable.getQualifiedNameAsString() + " " + variable.getType().getCanonicalType().getAsString();
}

void note_storage(const clang::VarDecl &variable, facts &known) {
  const clang::ASTContext &context = variable.getASTContext();
  const std::string key = storage_key(variable);
  const place name = place_of(variable.getLocation(), context);
  if (std::string why = obstacle_in(variable); !why.empty()) {
    known.obstacles[name] = std::move(why);
    return;
  }
  known.variables[name] = {key, variable.isFirstDecl()};

  storage &found = known.storages[key];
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

} // namespace sheath::rewrite::migrate
