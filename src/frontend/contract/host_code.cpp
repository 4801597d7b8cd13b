#include "frontend/contract/host_code.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringExtras.h>

namespace sheath::frontend::contract {
namespace {

using llvm::dyn_cast;

constexpr std::size_t longest_spelling = 9;

class function_finder {
public:
  function_finder(const clang::ASTContext &syntax, const llvm::StringSet<> &names,
                  llvm::function_ref<std::optional<unsigned>(clang::SourceLocation)> offset_of)
      : syntax_(syntax), names_(names), offset_of_(offset_of) {}

  std::vector<host_function> found;

  /// `outermost` is the class that `scope` is in, or null.
  void search(const clang::DeclContext &scope, const clang::Decl *outermost) {
    for (const clang::Decl *each : scope.noload_decls()) {
      if (syntax_.getSourceManager().isInSystemHeader(each->getLocation()) || each->isImplicit() || each->isTemplated())
        continue;
      const auto *braces = dyn_cast<clang::LinkageSpecDecl>(each);
      if (llvm::isa<clang::NamespaceDecl>(each) || braces != nullptr)
        search(*llvm::cast<clang::DeclContext>(each), braces != nullptr && !braces->hasBraces() ? each : nullptr);
      else if (const auto *record = dyn_cast<clang::CXXRecordDecl>(each))
        search(*record, outermost != nullptr ? outermost : each);
      else if (const auto *function = dyn_cast<clang::FunctionDecl>(each))
        add_function(*function, outermost != nullptr ? *outermost : *each);
      else if (const auto *variable = dyn_cast<clang::VarDecl>(each); variable != nullptr && scope.isFileContext())
        globals_.push_back(variable);
    }
  }

private:
  std::optional<unsigned> offset_of(clang::SourceLocation place) const {
    return offset_of_(syntax_.getSourceManager().getExpansionLoc(place));
  }

  void add_function(const clang::FunctionDecl &function, const clang::Decl &outermost) {
    const auto *body = llvm::dyn_cast_if_present<clang::CompoundStmt>(function.getBody());
    if (body == nullptr || !function.isThisDeclarationADefinition() || function.isConstexpr() ||
        function.hasAttr<clang::CUDAGlobalAttr>() || function.hasAttr<clang::CUDADeviceAttr>())
      return;
    const auto is_item = [](const clang::ParmVarDecl *each) {
      const clang::CXXRecordDecl *record = each->getType().getNonReferenceType()->getAsCXXRecordDecl();
      return record != nullptr && record->getIdentifier() != nullptr && record->getName() == "nd_item";
    };
    if (llvm::any_of(function.parameters(), is_item)) // a kernel's function, although nothing launches it
      return;
    const auto start = offset_of(outermost.getBeginLoc());
    const auto open = offset_of_(body->getLBracLoc()), close = offset_of_(body->getRBracLoc());
    if (!start || !open || !close)
      return;
    found.push_back({function.getNameAsString(), *start, *open, *close});
    for (const clang::FunctionDecl *each : function.redecls())
      if (const std::optional<unsigned> name = offset_of(each->getLocation()))
        found.back().declarations.push_back(*name);

    // An inner name comes after any that it hides.
    for (const clang::VarDecl *each : globals_)
      if (each->getDeclContext()->Encloses(function.getDeclContext()) && !is_seen_by_device(*each))
        add_variable(*each, {.is_fixed = each->getType().isConstQualified() || each->getType()->isArrayType()});
    if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&function); method != nullptr && method->isInstance())
      for (const clang::FieldDecl *each : method->getParent()->fields())
        add_variable(*each, {.is_fixed = each->getType()->isArrayType()});
    for (const clang::ParmVarDecl *each : function.parameters())
      add_variable(*each, {.is_fixed = !each->getType()->isReferenceType() ||
                                       each->getType().getNonReferenceType()->isArrayType()});
    add_locals(*body, *close);
  }

  bool is_seen_by_device(const clang::VarDecl &variable) const {
    const auto *constant = variable.getAttr<clang::CUDAConstantAttr>();
    return variable.hasAttr<clang::CUDADeviceAttr>() || (constant != nullptr && !constant->isImplicit()) ||
           (variable.getType()->isArithmeticType() && variable.isUsableInConstantExpressions(syntax_));
  }

  void add_locals(const clang::Stmt &code, unsigned end) {
    const auto *declarations = dyn_cast<clang::DeclStmt>(&code);
    end = declarations != nullptr ? end : offset_of(code.getEndLoc()).value_or(end);
    const auto add = [&](const clang::Decl *declared) {
      if (const auto *variable = dyn_cast<clang::VarDecl>(declared);
          variable && !variable->getType()->isDependentType())
        add_variable(*variable, {.from = offset_of(variable->getLocation()).value_or(end), .to = end});
    };
    if (declarations != nullptr)
      llvm::for_each(declarations->decls(), add);
    if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&code))
      llvm::for_each(lambda->getCallOperator()->parameters(), add);
    for (const clang::Stmt *part : code.children())
      if (part != nullptr)
        add_locals(*part, end);
  }

  void add_variable(const clang::ValueDecl &declared, host_variable made) {
    if (declared.getIdentifier() == nullptr || !names_.contains(declared.getName()))
      return;
    made.spelling = {made.value = declared.getName().str()};
    add_parts(declared.getType().getNonReferenceType().getCanonicalType(), made);
  }

  void add_as(clang::QualType type, host_variable made) {
    made.type = "__typeof__(" + type.getUnqualifiedType().getAsString(syntax_.getPrintingPolicy()) + ")";
    found.back().variables.push_back(std::move(made));
  }

  static host_variable extended(host_variable whole, std::initializer_list<llvm::StringRef> more) {
    for (const llvm::StringRef each : more)
      whole.value += whole.spelling.emplace_back(each);
    return whole;
  }

  void add_parts(clang::QualType type, host_variable made) {
    if (const auto *choices = type->getAsEnumDecl())
      type = choices->getIntegerType();
    if (type->isArrayType())
      type = syntax_.getArrayDecayedType(type);
    if (type->isArithmeticType() || type->isPointerType())
      add_as(type, made);
    const clang::CXXRecordDecl *record =
        type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition() || made.spelling.size() >= longest_spelling)
      return;
    const auto *container = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
    if (container != nullptr && !type->isPointerType() && record->isInStdNamespace() &&
        llvm::is_contained({"vector", "array", "span"}, record->getName())) {
      const clang::QualType elements = syntax_.getPointerType(container->getTemplateArgs()[0].getAsType().withConst());
      add_as(syntax_.getSizeType().getCanonicalType(), extended(made, {".", "size", "(", ")"}));
      add_as(elements, extended(made, {".", "data", "(", ")"}));
      made.value += ".data()";
      return add_as(elements, made);
    }
    made.is_fixed &= !type->isPointerType();
    for (const clang::FieldDecl *each : record->fields())
      if (each->getIdentifier() != nullptr && names_.contains(each->getName()))
        add_parts(each->getType().getNonReferenceType().getCanonicalType(),
                  extended(made, {type->isPointerType() ? "->" : ".", each->getName()}));
  }

  const clang::ASTContext &syntax_;
  const llvm::StringSet<> &names_;
  llvm::function_ref<std::optional<unsigned>(clang::SourceLocation)> offset_of_;
  std::vector<const clang::VarDecl *> globals_; ///< so far
};

} // namespace

std::vector<host_function>
find_host_functions(const clang::ASTContext &syntax, const llvm::StringSet<> &names,
                    llvm::function_ref<std::optional<unsigned>(clang::SourceLocation)> offset_of) {
  function_finder finder(syntax, names, offset_of);
  finder.search(*syntax.getTranslationUnitDecl(), nullptr);
  return std::move(finder.found);
}

} // namespace sheath::frontend::contract
