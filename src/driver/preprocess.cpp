#include "driver/preprocess.hpp"

#include "driver/dependencies.hpp"
#include "frontend/invocation.hpp"
#include "report/digest.hpp"

#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/Utils.h>
#include <clang/FrontendTool/Utils.h>
#include <clang/Lex/Preprocessor.h>

namespace sheath::driver {
namespace {

struct header_list : clang::DependencyCollector {
  std::map<std::string, bool> is_system;

  bool sawDependency(llvm::StringRef name, bool, bool system, bool, bool) override {
    is_system.emplace(name, system);
    return false;
  }
};

class read_action : public clang::PreprocessorFrontendAction {
public:
  std::string text;

private:
  void ExecuteAction() override {
    clang::PreprocessorOutputOptions style;
    style.ShowCPP = true;
    style.ShowComments = true; // they may hold contracts
    llvm::raw_string_ostream out(text);
    clang::DoPrintPreprocessedInput(getCompilerInstance().getPreprocessor(), &out, style);
  }
};

/// Returns a digest of the text and of the number of errors, which only a compilation reports.
std::string read_for_device(std::shared_ptr<clang::CompilerInvocation> invocation,
                            const std::shared_ptr<header_list> &headers) {
  frontend::retarget_to_device(*invocation);
  invocation->getDiagnosticOpts().ShowCarets = false;
  clang::DiagnosticConsumer counter;
  clang::CompilerInstance device(std::move(invocation));
  device.createVirtualFileSystem(llvm::vfs::getRealFileSystem(), &counter);
  device.createDiagnostics(&counter, false);
  device.addDependencyCollector(headers);
  read_action action;
  device.ExecuteAction(action);
  return report::digest(action.text + std::to_string(counter.getNumErrors()));
}

void append_device_notes(llvm::StringRef path, const std::map<std::string, bool> &headers, llvm::StringRef digest) {
  std::error_code error;
  llvm::raw_fd_ostream out(path.empty() ? "-" : path, error, llvm::sys::fs::OF_Append);
  if (error)
    return; // the host pass has reported why
  for (const auto &[name, is_system] : headers)
    (out << "# 1 \"").write_escaped(name) << (is_system ? "\" 3\n" : "\"\n");
  out << "#pragma sheath device_pass(\"" << digest << "\")\n";
}

} // namespace

bool has_seen_sycl(const clang::CompilerInstance &compiler) {
  return compiler.getPreprocessor().isMacroDefined("SYCL_IMPLEMENTATION_SHEATH");
}

bool only_preprocesses(const clang::CompilerInstance &compiler) {
  const clang::frontend::ActionKind action = compiler.getFrontendOpts().ProgramAction;
  return action == clang::frontend::PrintPreprocessedInput || action == clang::frontend::RunPreprocessorOnly;
}

bool preprocess(clang::CompilerInstance &host) {
  auto for_device = std::make_shared<clang::CompilerInvocation>(host.getInvocation());
  const auto host_headers = std::make_shared<header_list>();
  host.addDependencyCollector(host_headers);
  if (!host.ExecuteAction(*clang::CreateFrontendAction(host)))
    return false;
  if (!has_seen_sycl(host))
    return true;

  const auto device_headers = std::make_shared<header_list>();
  const std::string digest = read_for_device(std::move(for_device), device_headers);
  std::map<std::string, bool> &more = device_headers->is_system;
  std::erase_if(more, [&](const auto &each) { return host_headers->is_system.contains(each.first); });

  std::vector<std::string> listed;
  for (const auto &[name, is_system] : more)
    if (!is_system || host.getDependencyOutputOpts().IncludeSystemHeaders)
      listed.push_back(name);
  add_dependencies(listed, host.getDependencyOutputOpts());
  const clang::PreprocessorOutputOptions &style = host.getPreprocessorOutputOpts();
  if (host.getFrontendOpts().ProgramAction == clang::frontend::PrintPreprocessedInput && style.ShowCPP &&
      style.ShowLineMarkers)
    append_device_notes(host.getFrontendOpts().OutputFile, more, digest);
  return true;
}

} // namespace sheath::driver
