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
