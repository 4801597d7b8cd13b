#include "frontend/parse.hpp"

#include "frontend/diagnostics.hpp"
#include "frontend/precompiled.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace sheath::frontend {
namespace {

llvm::Expected<std::unique_ptr<clang::ASTUnit>> load(const source &input, const overlay &in_memory, side pass,
                                                     bool with_library) {
  const auto files = file_system_for(input, in_memory);
  auto invocation = invocation_for(input, pass, files);
  if (!invocation)
    return invocation.takeError();
  (*invocation)->getPreprocessorOpts().DetailedRecord = true;
  use_precompiled_prelude(**invocation, *files, with_library);

  auto options = std::make_shared<clang::DiagnosticOptions>((*invocation)->getDiagnosticOpts());
  auto *errors = new error_collector; // the engine owns it
  auto engine = clang::CompilerInstance::createDiagnostics(*files, *options, errors);
  auto manager = llvm::makeIntrusiveRefCnt<clang::FileManager>((*invocation)->getFileSystemOpts(), files);
  auto unit = clang::ASTUnit::LoadFromCompilerInvocation(*invocation, std::make_shared<clang::PCHContainerOperations>(),
                                                         options, engine, manager);
  if (llvm::Error error = errors->take_errors())
    return error;
  if (unit == nullptr)
    return report::refusal("input.parse", "this file cannot be parsed", {input.path});
  return unit;
}

} // namespace

llvm::Expected<std::unique_ptr<clang::ASTUnit>> parse(const source &input, const overlay &in_memory, side pass) {
  return load(input, in_memory, pass, false);
}

llvm::Expected<std::unique_ptr<clang::ASTUnit>> parse_quickly(const source &input, const overlay &in_memory) {
  return with_library_if_it_helps(input, in_memory,
                                  [&](bool with_library) { return load(input, in_memory, side::host, with_library); });
}

} // namespace sheath::frontend
