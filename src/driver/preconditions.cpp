#include "driver/preconditions.hpp"

#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/MemoryBuffer.h>

namespace sheath::driver {
namespace {

namespace contract = frontend::contract;

bool may_have_precondition(const std::string &path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  const llvm::StringRef text = file ? (*file)->getBuffer() : "";
  return (text.contains("/*@") || text.contains("//@")) && (text.contains("requires") || text.contains("context"));
}

frontend::source source_of(const clang::CompilerInvocation &pass) {
  frontend::source input{pass.getFrontendOpts().Inputs.front().getFile().str()};
  if (const clang::LangStandard::Kind standard = pass.getLangOpts().LangStd;
      standard != clang::LangStandard::lang_unspecified)
    input.flags.push_back(std::string("-std=") + clang::LangStandard::getLangStandardForKind(standard).getName());
  if (!pass.getLangOpts().CXXExceptions)
    input.flags.emplace_back("-fno-exceptions");
  input.flags.emplace_back(pass.getLangOpts().CharIsSigned ? "-fsigned-char" : "-funsigned-char");
  for (const clang::HeaderSearchOptions::Entry &each : pass.getHeaderSearchOpts().UserEntries)
    if (each.Group <= clang::frontend::Angled || (each.Group == clang::frontend::System && !each.IgnoreSysRoot) ||
        each.Group == clang::frontend::After)
      llvm::append_values(input.flags,
                          each.Group == clang::frontend::Quoted   ? "-iquote"
                          : each.Group == clang::frontend::Angled ? "-I"
                                                                  : "-idirafter",
                          each.Path);
  for (const auto &[macro, is_undefined] : pass.getPreprocessorOpts().Macros)
    input.flags.push_back((is_undefined ? "-U" : "-D") + macro);
  for (const std::string &each : pass.getPreprocessorOpts().Includes)
    llvm::append_values(input.flags, "-include", each);
  return input;
}

/// The two compilations must agree on the closure, or the formulas would read other bytes.
bool is_same_kernel(const ir::kernel &built, const ir::kernel &read) {
  return built.name == read.name && built.where.line == read.where.line && built.where.column == read.where.column &&
         built.closure_size == read.closure_size;
}

} // namespace

void add_preconditions(const clang::CompilerInvocation &pass, llvm::ArrayRef<std::string> files,
                       codegen::image &built) {
  const frontend::source input = source_of(pass);
  if (built.kernels.empty() || (!may_have_precondition(input.path) && llvm::none_of(files, may_have_precondition)))
    return;
  llvm::Expected<ir::program> compiled = contract::compile(input);
  if (!compiled) {
    const report::finding error = report::findings_of(compiled.takeError()).front();
    built.warnings.push_back({"guard.contract", report::severity::undecided,
                              "no precondition in this file is guarded: " + error.message, error.where});
    return;
  }
  const std::optional<contract::specification> contracts = contract::specification_of(*compiled->module);
  for (const auto [kernel, read, guards] : llvm::zip(built.kernels, compiled->kernels, built.guarded))
    if (const ir::kernel *marked = contracts && is_same_kernel(kernel, read) ? contracts->marked(read) : nullptr)
      guards.required = verify::requirements_of(*contracts, *marked);
}

} // namespace sheath::driver
