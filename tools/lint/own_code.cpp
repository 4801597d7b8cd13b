// A plug-in for clang-tidy that keeps its checks out of system headers. Without it, the first check that asks for a
// node's parent makes Clang walk all of LLVM's headers, which is nine tenths of the time.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

struct narrow_scope : clang::ASTConsumer {
  void HandleTranslationUnit(clang::ASTContext &syntax) override {
    std::vector<clang::Decl *> own;
    for (clang::Decl *declaration : syntax.getTranslationUnitDecl()->noload_decls())
      if (!syntax.getSourceManager().isInSystemHeader(declaration->getLocation()))
        own.push_back(declaration);
    syntax.setTraversalScope(own);
  }
};

struct own_code : clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &, llvm::StringRef) override {
    return std::make_unique<narrow_scope>();
  }
  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<own_code> entry("own-code", "Looks only at our own code");

} // namespace
