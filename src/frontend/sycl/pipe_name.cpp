// Clang's name lookup passes over a declaration that is marked invalid, if it finds another. So the unwanted `pipe` is
// marked as the name is read.
#include "frontend/sycl/pipe_name.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>

namespace sheath::frontend {
namespace {

class pipe_watcher {
public:
  explicit pipe_watcher(clang::ASTContext &syntax) : syntax_(&syntax), name_(&syntax.Idents.get("pipe")) {}

  void operator()(const clang::Token &token) {
    // The function stays hidden after its statement, because the bodies in a class are parsed after all are read.
    if (token.is(clang::tok::eof) || (hides_template_ && token.is(clang::tok::semi)))
      hide(nullptr);
    if (std::exchange(follows_name_, token.is(clang::tok::identifier) && token.getIdentifierInfo() == name_) &&
        token.isOneOf(clang::tok::less, clang::tok::l_paren))
      choose(token.is(clang::tok::less));
  }

private:
  void choose(bool wants_template) {
    hide(nullptr);
    const clang::TranslationUnitDecl *file = syntax_->getTranslationUnitDecl();
    auto *function = file->lookup(name_).find_first<clang::FunctionDecl>();
    const auto *sycl = file->lookup(&syntax_->Idents.get("sycl")).find_first<clang::NamespaceDecl>();
    auto *pattern = sycl != nullptr ? sycl->lookup(name_).find_first<clang::TemplateDecl>() : nullptr;
    if (function == nullptr || pattern == nullptr)
      return;
    hide(wants_template ? static_cast<clang::Decl *>(function) : pattern);
    hides_template_ = !wants_template;
  }

  void hide(clang::Decl *unwanted) {
    if (hidden_ != nullptr)
      hidden_->setInvalidDecl(false);
    if (unwanted != nullptr)
      unwanted->setInvalidDecl(true);
    hidden_ = unwanted;
    hides_template_ = false;
  }

  clang::ASTContext *syntax_;
  const clang::IdentifierInfo *name_;
  clang::Decl *hidden_ = nullptr;
  bool hides_template_ = false;
  bool follows_name_ = false;
};

struct pipe_name : clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler, llvm::StringRef) override {
    if (compiler.getLangOpts().isSYCL() && compiler.hasASTContext())
      compiler.getPreprocessor().setTokenWatcher(pipe_watcher(compiler.getASTContext()));
    return std::make_unique<clang::ASTConsumer>();
  }
  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

std::function<void(const clang::Token &)> pipe_name_watcher(clang::ASTContext &syntax) { return pipe_watcher(syntax); }

void register_pipe_name() {
  static const clang::FrontendPluginRegistry::Add<pipe_name> entry("sycl-pipe", "tells sycl::pipe from POSIX's");
}

} // namespace sheath::frontend
