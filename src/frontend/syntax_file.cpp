#include "frontend/syntax_file.hpp"

#include "frontend/diagnostics.hpp"
#include "frontend/invocation.hpp"
#include "frontend/precompiled.hpp"

#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::frontend {
namespace {

class tree_writer : public clang::PCHGenerator {
public:
  tree_writer(clang::CompilerInstance &compiler, syntax_file &result)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), "", "",
                     std::make_shared<clang::PCHBuffer>(), compiler.getCodeGenOpts(), {}, /*AllowASTWithErrors=*/false,
                     /*IncludeTimestamps=*/false),
        result_(result) {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    const clang::SourceManager &sources = context.getSourceManager();
    const auto own = llvm::filter_to_vector(context.getTranslationUnitDecl()->noload_decls(), [&](clang::Decl *each) {
      return !each->isFromASTFile() && each->getLocation().isValid() &&
             !sources.isInSystemHeader(sources.getExpansionLoc(each->getLocation()));
    });
    PCHGenerator::HandleTranslationUnit(context);
    if (!isComplete())
      return;
    result_.bytes.assign(getPCH().data(), getPCH().size());
    for (const clang::Decl *each : own)
      result_.declarations.push_back(getWriter().getDeclID(each).getRawValue());
  }

private:
  syntax_file &result_;
};

struct write_action : clang::ASTFrontendAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler, llvm::StringRef) override {
    return std::make_unique<tree_writer>(compiler, result);
  }

  syntax_file result;
};

} // namespace

llvm::Expected<syntax_file> make_syntax_file(const source &input) {
  const auto files = file_system_for(input, {});
  auto invocation = invocation_for(input, side::host, files);
  if (!invocation)
    return invocation.takeError();
  use_precompiled_prelude(**invocation, *files);
  (*invocation)->getFrontendOpts().DisableFree = false;

  error_collector errors;
  write_action action;
  clang::CompilerInstance compiler(std::move(*invocation));
  compiler.createVirtualFileSystem(files, &errors);
  compiler.createDiagnostics(&errors, false);
  compiler.ExecuteAction(action);
  if (llvm::Error error = errors.take_errors())
    return error;
  return std::move(action.result);
}

std::unique_ptr<clang::ASTUnit> open_syntax_file(const source &input, const std::string &path,
                                                 llvm::ArrayRef<std::uint64_t> declarations) {
  static const clang::RawPCHContainerReader container;
  const auto files = file_system_for(input, {});
  auto options = std::make_shared<clang::DiagnosticOptions>();
  auto engine = clang::CompilerInstance::createDiagnostics(*files, *options, new clang::IgnoringDiagConsumer);
  std::unique_ptr<clang::ASTUnit> unit = clang::ASTUnit::LoadFromASTFile(
      path, container, clang::ASTUnit::LoadASTOnly, files, options, engine, {}, clang::HeaderSearchOptions());
  if (unit == nullptr)
    return nullptr;

  clang::ASTReader &reader = *unit->getASTReader();
  clang::serialization::ModuleFile &file = reader.getModuleManager().getPrimaryModule();
  clang::TranslationUnitDecl &top = *unit->getASTContext().getTranslationUnitDecl();
  top.setHasExternalLexicalStorage(false);
  for (const std::uint64_t id : declarations)
    top.addHiddenDecl(reader.GetLocalDecl(file, clang::LocalDeclID::get(reader, file, id)));
  return engine->hasErrorOccurred() ? nullptr : std::move(unit);
}

} // namespace sheath::frontend
