#include "rewrite/migrate/launch_facts.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

namespace sheath::rewrite::migrate {
namespace {

bool is_literal(const clang::Expr &argument) {
  const clang::Expr *value = argument.IgnoreParenImpCasts();
  if (const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(value))
    return unary->getOpcode() == clang::UO_Minus && is_literal(*unary->getSubExpr());
  return llvm::isa<clang::IntegerLiteral, clang::FloatingLiteral, clang::CharacterLiteral, clang::CXXBoolLiteralExpr,
                   clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr>(value);
}

/// The type that the host must convert an argument to, or none if a copy of it as written will do.
std::string conversion_of(const clang::Expr &argument, clang::QualType parameter, const clang::ASTContext &context) {
  clang::QualType written = argument.IgnoreUnlessSpelledInSource()->getType();
  if (written.isNull() || written->isDependentType() || parameter->isDependentType() || parameter->isReferenceType())
    return "";
  if (written->isArrayType())
    written = context.getArrayDecayedType(written);
  const bool is_list = *context.getSourceManager().getCharacterData(argument.getBeginLoc()) == '{';
  if (!is_list &&
      (context.hasSameUnqualifiedType(written, parameter) || (written->isPointerType() && parameter->isPointerType())))
    return "";
  return spell(parameter.getCanonicalType().getUnqualifiedType(), context);
}

/// A kernel's name must be a type that can be declared ahead of the program.
bool can_be_in_name(const clang::TemplateArgument &argument) {
  if (argument.getKind() == clang::TemplateArgument::Pack)
    return llvm::all_of(argument.pack_elements(), can_be_in_name);
  if (argument.getKind() == clang::TemplateArgument::Integral)
    return !argument.getIntegralType()->isEnumeralType();
  if (argument.getKind() != clang::TemplateArgument::Type)
    return false;
  const clang::Type *type = argument.getAsType()->getPointeeOrArrayElementType();
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record == nullptr)
    return type->isBuiltinType();
  const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  return record->getIdentifier() != nullptr && record->getDeclContext()->isFileContext() &&
         !record->isInStdNamespace() &&
         (instance == nullptr || llvm::all_of(instance->getTemplateArgs().asArray(), can_be_in_name));
}

bool append_parameters(const clang::TemplateParameterList *parameters, std::string &text) {
  return parameters == nullptr || llvm::all_of(*parameters, [&](const clang::NamedDecl *each) {
           if (each->getName().empty() || each->isImplicit() || llvm::isa<clang::TemplateTemplateParmDecl>(each))
             return false;
           const std::string name = each->getName().str();
           text += ", " + (llvm::isa<clang::TemplateTypeParmDecl>(each) ? name : "sheath::constant<" + name + ">");
           text += each->isParameterPack() ? "..." : "";
           return true;
         });
}

} // namespace

std::optional<std::string> instance_of(llvm::ArrayRef<const clang::FunctionDecl *> enclosing) {
  std::string text;
  for (const clang::FunctionDecl *each : enclosing) {
    const clang::FunctionDecl *pattern = each->getTemplateInstantiationPattern();
    const clang::FunctionDecl &written = pattern == nullptr ? *each : *pattern;
    const clang::TemplateArgumentList *arguments = each->getTemplateSpecializationArgs();
    bool possible = append_parameters(written.getDescribedTemplateParams(), text) &&
                    (arguments == nullptr || llvm::all_of(arguments->asArray(), can_be_in_name));
    for (unsigned i = 0; i < written.getNumTemplateParameterLists(); ++i)
      possible &= append_parameters(written.getTemplateParameterList(i), text);
    for (const clang::DeclContext *outer = written.getLexicalParent(); outer->isRecord();
         outer = outer->getLexicalParent())
      possible &= append_parameters(llvm::cast<clang::Decl>(outer)->getDescribedTemplateParams(), text);
    for (const clang::DeclContext *outer = each->getParent(); outer->isRecord(); outer = outer->getParent())
      if (const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(outer))
        possible &=
            instance->isDependentContext() || llvm::all_of(instance->getTemplateArgs().asArray(), can_be_in_name);
    if (!possible)
      return std::nullopt;
  }
  return text;
}

launch describe_launch(const clang::CUDAKernelCallExpr &launched, const clang::FunctionDecl &kernel,
                       llvm::ArrayRef<const clang::FunctionDecl *> enclosing) {
  launch found{.instance = instance_of(enclosing)};
  found.in_template = found.instance != "";
  // In device code Clang passes the settings to another function, among other arguments.
  if (const clang::CallExpr &shape = *launched.getConfig();
      shape.getDirectCallee() == kernel.getASTContext().getcudaConfigureCallDecl()) {
    found.settings =
        llvm::count_if(shape.arguments(), [](const clang::Expr *each) { return !each->isDefaultArgument(); });
    found.may_have_rows = shape.getNumArgs() < 2 ||
                          !shape.getArg(1)->IgnoreUnlessSpelledInSource()->getType()->isIntegralOrEnumerationType();
  }
  const clang::FunctionDecl *pattern = kernel.getTemplateInstantiationPattern();
  for (const auto [index, argument] : llvm::enumerate(launched.arguments())) {
    if (argument->isDefaultArgument() || index >= kernel.getNumParams())
      break;
    const clang::ParmVarDecl &parameter = *kernel.getParamDecl(index);
    // In a template, a conversion can be written only if it is the same for every instance.
    const bool varies =
        found.in_template && pattern != nullptr &&
        (index >= pattern->getNumParams() || pattern->getParamDecl(index)->getType()->isDependentType());
    found.arguments.push_back({parameter.getName().str(),
                               varies ? "" : conversion_of(*argument, parameter.getType(), kernel.getASTContext()),
                               is_literal(*argument), parameter.getType()->isReferenceType()});
  }
  return found;
}

std::vector<const clang::Expr *> plainly_named(const clang::CallExpr &called) {
  const clang::FunctionDecl *callee = called.getDirectCallee();
  const llvm::StringRef name = callee != nullptr && callee->getIdentifier() != nullptr ? callee->getName() : "";
  std::vector<const clang::Expr *> names;
  if (name.starts_with("cudaFunc") || name.starts_with("cudaOccupancy"))
    llvm::append_range(names, called.arguments());
  else if (callee != nullptr)
    names.push_back(called.getCallee());
  for (const clang::Expr *&each : names) {
    const auto *address = llvm::dyn_cast<clang::UnaryOperator>(each->IgnoreParenCasts());
    each = (address != nullptr ? address->getSubExpr() : each)->IgnoreParenCasts();
  }
  return names;
}

std::vector<clang::DeclRefExpr *> kernels_listed_in(clang::Expr &value) {
  std::vector<clang::DeclRefExpr *> found;
  clang::Expr *const bare = value.IgnoreParenCasts();
  if (auto *name = llvm::dyn_cast<clang::DeclRefExpr>(bare); name && name->getDecl()->hasAttr<clang::CUDAGlobalAttr>())
    found.push_back(name);
  if (llvm::isa<clang::InitListExpr, clang::UnaryOperator, clang::CXXConstructExpr, clang::CXXStdInitializerListExpr>(
          bare))
    for (clang::Stmt *part : bare->children())
      if (part != nullptr)
        llvm::append_range(found, kernels_listed_in(*llvm::cast<clang::Expr>(part)));
  return found;
}

bool is_template_argument(const clang::DeclRefExpr &name, const facts &known, const clang::ASTContext &context) {
  const auto [file, offset] = place_of(name.getBeginLoc(), context);
  const bool follows_address = offset > 0 && context.getSourceManager().getCharacterData(name.getBeginLoc())[-1] == '&';
  return known.template_arguments.contains({file, follows_address ? offset - 1 : offset});
}

void merge_launch(launch &known, const launch &another) {
  if (known.instance != another.instance)
    known.instance.reset();
  known.may_have_rows |= another.settings != 0 && another.may_have_rows;
  known.settings = std::max(known.settings, another.settings);
  if (known.target.is_resolved != another.target.is_resolved) {
    if (another.target.is_resolved)
      std::tie(known.target, known.arguments) = std::tie(another.target, another.arguments);
    return;
  }
  if (known.arguments.size() != another.arguments.size())
    known.arguments.clear();
  for (auto [mine, theirs] : llvm::zip(known.arguments, another.arguments)) {
    mine.is_literal &= theirs.is_literal;
    mine.by_reference |= theirs.by_reference;
    if (mine.conversion != theirs.conversion)
      mine.conversion.clear();
  }
}

} // namespace sheath::rewrite::migrate
