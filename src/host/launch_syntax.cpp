#include "host/launch_syntax.hpp"

namespace sheath::host {
namespace {

bool stands_for_size(const clang::IdentifierInfo *word, const clang::Preprocessor &macros, unsigned depth = 0) {
  const clang::MacroInfo *macro = word == nullptr || depth > 4 ? nullptr : macros.getMacroInfo(word);
  return (word != nullptr && word->getName() == "reqd_sub_group_size") ||
         (macro != nullptr && llvm::any_of(macro->tokens(), [&](const clang::Token &each) {
            return stands_for_size(each.getIdentifierInfo(), macros, depth + 1);
          }));
}

/// Whether a variable always holds what it starts with: it is a constant, or a local one that is used only as such.
bool keeps_first_value(const clang::VarDecl &variable) {
  if (llvm::isa<clang::ParmVarDecl>(variable))
    return false;
  if (variable.getType().getNonReferenceType().isConstQualified())
    return true;
  const auto *function = llvm::dyn_cast_if_present<clang::FunctionDecl>(variable.getParentFunctionOrMethod());
  if (function == nullptr || variable.getType()->isReferenceType() || !function->hasBody())
    return false;
  unsigned readings = 0;
  for_each_node(function->getBody(), [&](const clang::Stmt &node) {
    const auto *cast = llvm::dyn_cast<clang::ImplicitCastExpr>(&node);
    readings +=
        cast != nullptr && cast->getType().isConstQualified() && variable_of(cast->getSubExpr()) == &variable ? 1 : 0;
  });
  return readings == count_uses(function->getBody(), variable);
}

} // namespace

const clang::CXXRecordDecl *launched_by(const clang::Stmt &node) {
  const auto *call = llvm::dyn_cast<clang::CXXMemberCallExpr>(&node);
  const llvm::StringRef name = call == nullptr ? "" : name_in("sycl", call->getDirectCallee());
  if (!llvm::is_contained({"parallel_for", "single_task", "parallel_for_work_group"}, name))
    return nullptr;
  for (const clang::Expr *each : llvm::reverse(call->arguments()))
    if (!each->isDefaultArgument())
      return each->getType()->getAsCXXRecordDecl();
  return nullptr;
}

std::vector<const clang::FunctionDecl *> call_operators_of(const clang::CXXRecordDecl *closure) {
  std::vector<const clang::FunctionDecl *> found;
  if (closure == nullptr || !closure->hasDefinition())
    return found;
  for (const clang::Decl *each : closure->getDefinition()->decls()) {
    const clang::FunctionDecl *function = each->getAsFunction();
    if (function == nullptr || function->getOverloadedOperator() != clang::OO_Call)
      continue;
    if (const auto *pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(each))
      llvm::append_range(found, pattern->specializations());
    else
      found.push_back(function);
  }
  for (const clang::CXXBaseSpecifier &base : closure->bases())
    llvm::append_range(found, call_operators_of(base.getType()->getAsCXXRecordDecl()));
  return found;
}

bool is_unnamed_launch(const clang::Stmt &node) {
  const clang::CXXRecordDecl *closure = launched_by(node);
  if (closure == nullptr || !closure->isLambda())
    return false;
  const auto *member = llvm::dyn_cast<clang::MemberExpr>(llvm::cast<clang::CallExpr>(node).getCallee()->IgnoreParens());
  return member != nullptr && member->getNumTemplateArgs() == 0;
}

bool is_sub_group_use(const clang::Stmt &node) {
  const auto *value = llvm::dyn_cast<clang::Expr>(&node);
  return (value != nullptr && class_in("sycl", value->getType()) == "sub_group") ||
         llvm::is_contained({"__sheath_shuffle", "__sheath_ballot", "__sheath_sub_group_barrier"}, callee_name(node));
}

bool declares_sub_group_size(const clang::CXXMethodDecl &kernel, const clang::Preprocessor &macros) {
  const clang::SourceManager &sources = kernel.getASTContext().getSourceManager();
  const auto [file, begin] = sources.getDecomposedSpellingLoc(kernel.getParent()->getBeginLoc());
  const auto [last_file, end] = sources.getDecomposedSpellingLoc(
      kernel.isOutOfLine() ? kernel.getParent()->getEndLoc() : kernel.getBody()->getBeginLoc());
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), macros.getLangOpts(), text.begin(), text.begin() + begin,
                     text.end());
  clang::Token word;
  while (file == last_file && !lexer.LexFromRawLexer(word) && sources.getFileOffset(word.getLocation()) < end)
    if (word.is(clang::tok::raw_identifier) &&
        stands_for_size(macros.getIdentifierInfo(word.getRawIdentifier()), macros))
      return true;
  return false;
}

bool asks_for_order(const clang::Stmt *code) {
  const auto *value = llvm::dyn_cast_if_present<clang::Expr>(code);
  if (value == nullptr)
    return false;
  value = bare(value);
  const llvm::StringRef type = name_in("sycl", value->getType()->getAsCXXRecordDecl());
  if (type != "property_list")
    return type == "in_order";
  if (const auto *choice = llvm::dyn_cast<clang::ConditionalOperator>(value))
    return asks_for_order(choice->getTrueExpr()) && asks_for_order(choice->getFalseExpr());
  if (const clang::VarDecl *variable = variable_of(value)) {
    const clang::Expr *first = variable->getAnyInitializer();
    return count_uses(first, *variable) == 0 && keeps_first_value(*variable) && asks_for_order(first);
  }
  return llvm::isa<clang::CXXConstructExpr, clang::InitListExpr>(value) &&
         llvm::any_of(value->children(), asks_for_order);
}

bool is_on_default_device(const clang::CXXConstructExpr &queue) {
  const auto names_device = [](const clang::Expr *argument) {
    const llvm::StringRef type = class_in("sycl", argument->getType());
    return !argument->isDefaultArgument() && type != "property_list" && type != "context" &&
           class_in("std", argument->getType()) != "function" && !is_default_choice(argument);
  };
  return name_in("sycl", queue.getConstructor()->getParent()) == "queue" &&
         !queue.getConstructor()->isCopyOrMoveConstructor() && llvm::none_of(queue.arguments(), names_device);
}

bool is_default_choice(const clang::Stmt *code) {
  const auto *made = llvm::dyn_cast_if_present<clang::CXXConstructExpr>(code);
  const auto *name = llvm::dyn_cast_if_present<clang::DeclRefExpr>(code);
  const auto *value = llvm::dyn_cast_if_present<clang::Expr>(code);
  if (value == nullptr || llvm::isa<clang::AbstractConditionalOperator, clang::CallExpr, clang::LambdaExpr>(value))
    return false;
  if (class_in("sycl", value->getType()).starts_with("default_selector") ||
      (made != nullptr && made->getNumArgs() == 0 && class_in("sycl", made->getType()) == "device"))
    return true;
  return name != nullptr ? name_in("sycl", name->getDecl()) == "default_selector_v"
                         : llvm::any_of(code->children(), is_default_choice);
}

} // namespace sheath::host
