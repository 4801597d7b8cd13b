#include "frontend/precompiled.hpp"

#include "cache/store.hpp"
#include "frontend/toolchain.hpp"

#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA1.h>

#include <set>

namespace sheath::frontend {
namespace {

using search_entry = clang::HeaderSearchOptions::Entry;

class precompile_action : public clang::GeneratePCHAction {
public:
  std::set<std::string> lines; ///< for each header: its name as it was included, its path and its time, with tabs

private:
  struct include_recorder : clang::PPCallbacks {
    explicit include_recorder(std::set<std::string> &found) : lines(found) {}

    void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef name, bool,
                            clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                            const clang::Module *, bool, clang::SrcMgr::CharacteristicKind) override {
      if (file)
        lines.insert((name + "\t" + file->getName() + "\t" + llvm::Twine(file->getModificationTime()) + "\n").str());
    }

    std::set<std::string> &lines;
  };

  bool BeginSourceFileAction(clang::CompilerInstance &compiler) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<include_recorder>(lines));
    return GeneratePCHAction::BeginSourceFileAction(compiler);
  }
};

/// Whether a folder of headers comes from the user's flags. The toolchain's come from Clang's driver.
bool is_users(const search_entry &entry) { return entry.Group <= clang::frontend::Angled; }

/// Whether the headers might test a macro. The user's others are defined after the prelude.
bool may_steer_headers(llvm::StringRef macro) {
  constexpr llvm::StringRef prefixes[] = {"_", "CU", "NV", "NDEBUG", "SYCL", "SHEATH"};
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return macro.starts_with(prefix); });
}

/// The invocation that precompiles the prelude for `wanted`, with nothing in it that belongs to one file or project.
std::shared_ptr<clang::CompilerInvocation> prelude_invocation(const clang::CompilerInvocation &wanted,
                                                              const std::string &prelude) {
  auto invocation = std::make_shared<clang::CompilerInvocation>(wanted);
  clang::FrontendOptions &frontend = invocation->getFrontendOpts();
  frontend.Inputs = {{prelude, frontend.Inputs.front().getKind()}};
  frontend.ProgramAction = clang::frontend::GeneratePCH;
  frontend.OutputFile.clear();
  frontend.DisableFree = false;
  invocation->getLangOpts().PCHInstantiateTemplates = true; // or each parse would instantiate what the headers use
  clang::PreprocessorOptions &preprocessor = invocation->getPreprocessorOpts();
  preprocessor.Includes.clear();
  llvm::erase_if(preprocessor.Macros, [](const auto &macro) { return !may_steer_headers(macro.first); });
  llvm::erase_if(invocation->getHeaderSearchOpts().UserEntries, is_users);
  invocation->getCodeGenOpts() = {};
  invocation->getCodeGenOpts().OptimizationLevel = wanted.getCodeGenOpts().OptimizationLevel;
  invocation->getCodeGenOpts().OptimizeSize = wanted.getCodeGenOpts().OptimizeSize;
  invocation->getCodeGenOpts().setInlining(wanted.getCodeGenOpts().getInlining());
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts() = {};
  invocation->getDiagnosticOpts().IgnoreWarnings = true;
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getFileSystemOpts() = {};
  return invocation;
}

std::int64_t time_of(const llvm::Twine &path, llvm::vfs::FileSystem &files) {
  const llvm::ErrorOr<llvm::vfs::Status> status = files.status(path);
  return status ? llvm::sys::toTimeT(status->getLastModificationTime()) : -1;
}

/// Both files appear whole or not at all, so several programs may do this at once.
bool precompile(std::shared_ptr<clang::CompilerInvocation> invocation, const std::string &path) {
  invocation->getFrontendOpts().OutputFile = path;
  clang::DiagnosticConsumer counter;
  clang::CompilerInstance compiler(std::move(invocation));
  compiler.createVirtualFileSystem(llvm::vfs::getRealFileSystem(), &counter);
  compiler.createDiagnostics(&counter, false);
  precompile_action action;
  if (!compiler.ExecuteAction(action))
    return false;
  return !llvm::errorToBool(llvm::writeToOutput(path + ".list", [&](llvm::raw_ostream &out) {
    out << llvm::join(action.lines, "");
    return llvm::Error::success();
  }));
}

enum class state { usable, stale, hidden };

state check(const std::string &path, const clang::CompilerInvocation &wanted, llvm::vfs::FileSystem &files) {
  const auto list = llvm::MemoryBuffer::getFile(path + ".list");
  if (!list || !llvm::sys::fs::exists(path))
    return state::stale;
  for (const llvm::StringRef line : llvm::split((*list)->getBuffer().rtrim(), '\n')) {
    const auto [name, rest] = line.split('\t');
    const auto [header, time] = rest.split('\t');
    if (time != std::to_string(time_of(header, files)))
      return state::stale;
    for (const search_entry &entry : wanted.getHeaderSearchOpts().UserEntries)
      if (is_users(entry) && files.exists(entry.Path + "/" + name))
        return state::hidden;
  }
  return state::usable;
}

/// The header that stands for what a SYCL file reads before anything of its own. Empty if there is none.
std::string sycl_prelude(const clang::CompilerInvocation &invocation, llvm::vfs::FileSystem &files) {
  const auto file = files.getBufferForFile(invocation.getFrontendOpts().Inputs.front().getFile());
  if (!file)
    return {};
  const llvm::StringRef text = (*file)->getBuffer();
  clang::Lexer lexer({}, invocation.getLangOpts(), text.begin(), text.begin(), text.end());
  clang::Token first;
  lexer.LexFromRawLexer(first);
  llvm::StringRef line = text.substr(lexer.getBufferLocation() - text.begin()).split('\n').first.trim();
  if (first.isNot(clang::tok::hash) || !line.consume_front("include"))
    return {};
  if (line.ltrim() == "<sycl/sycl.hpp>")
    return installed("include/sycl/sycl.hpp");
  return line.ends_with("\"sheath.hpp\"") || line.ends_with("/sheath.hpp\"")
             ? installed("include/sheath/prelude/rewritten.h")
             : "";
}

} // namespace

std::string cuda_prelude_path() { return installed("include/sheath/prelude/cuda.h"); }

bool includes_slow_headers(const source &input, const overlay &in_memory) {
  // Only a rewrite parses a file often enough to gain, and it has all its files in memory.
  return in_memory.contains(input.path) && llvm::any_of(in_memory, [](const auto &file) {
           return !file.first.ends_with("/sheath.hpp") &&
                  llvm::any_of(llvm::split("<chrono> <random> <iostream> <fstream> <sstream>", ' '),
                               [&](llvm::StringRef header) { return llvm::StringRef(file.second).contains(header); });
         });
}

void use_precompiled_prelude(clang::CompilerInvocation &invocation, llvm::vfs::FileSystem &files, bool with_library) {
  clang::PreprocessorOptions &preprocessor = invocation.getPreprocessorOpts();
  const bool is_cuda = invocation.getLangOpts().CUDA;
  if (!(is_cuda || invocation.getLangOpts().isSYCL()) || !preprocessor.ImplicitPCHInclude.empty() ||
      !preprocessor.MacroIncludes.empty())
    return;
  std::string prelude = is_cuda ? cuda_prelude_path() : sycl_prelude(invocation, files);
  const auto forced = llvm::find(preprocessor.Includes, prelude);
  const auto is_ours = [](llvm::StringRef header) { return header.starts_with(installed("include/")); };
  const bool comes_first =
      is_cuda ? forced != preprocessor.Includes.end() : llvm::all_of(preprocessor.Includes, is_ours);
  static const std::string folder = cache::folder("headers");
  if (prelude.empty() || !comes_first || folder.empty())
    return;
  if (with_library && prelude.ends_with(".h"))
    prelude.insert(prelude.size() - 2, "_with_library");

  const std::shared_ptr<clang::CompilerInvocation> maker = prelude_invocation(invocation, prelude);
  const std::string key = llvm::join(maker->getCC1CommandLine(), "\n") + clang::getClangFullVersion() +
                          std::to_string(time_of(prelude, files));
  const std::string path = // the prefix is what `pruneCache` looks for
      folder + "/llvmcache-" + llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(key)));
  state found = check(path, invocation, files);
  if (found == state::stale && precompile(maker, path))
    found = check(path, invocation, files);
  if (found != state::usable)
    return;
  if (is_cuda)
    preprocessor.Includes.erase(preprocessor.Includes.begin(), forced + 1);
  preprocessor.ImplicitPCHInclude = path;
}

} // namespace sheath::frontend
