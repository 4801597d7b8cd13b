// The host pass. When its optimiser has finished, the kernels join its module, so that every kind of output has them.
#include "driver/compile.hpp"

#include "codegen/image.hpp"
#include "driver/dependencies.hpp"
#include "driver/device_job.hpp"
#include "driver/device_records.hpp"
#include "driver/preprocess.hpp"
#include "frontend/sycl/attributes.hpp"
#include "report/render.hpp"

#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/FrontendTool/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>

namespace sheath::driver {
namespace {

/// Starts the device pass once the host pass meets the SYCL headers, so that plain C++ is parsed only once.
class start_on_sycl : public clang::PPCallbacks {
public:
  explicit start_on_sycl(device_job &job) : job_(job) {}

  void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef name, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef, llvm::StringRef, llvm::StringRef,
                          const clang::Module *, bool, clang::SrcMgr::CharacteristicKind) override {
    if (name.ends_with("sycl.hpp"))
      job_.start();
  }

private:
  device_job &job_;
};

bool precompiles(const clang::CompilerInstance &compiler) {
  return compiler.getFrontendOpts().ProgramAction == clang::frontend::GeneratePCH;
}

class host_action : public clang::WrapperFrontendAction {
public:
  host_action(std::unique_ptr<clang::FrontendAction> wrapped, device_job &job)
      : WrapperFrontendAction(std::move(wrapped)), job_(job) {}

protected:
  bool BeginSourceFileAction(clang::CompilerInstance &compiler) override {
    if (!precompiles(compiler))
      compiler.getPreprocessor().addPPCallbacks(std::make_unique<start_on_sycl>(job_));
    return WrapperFrontendAction::BeginSourceFileAction(compiler);
  }

  void ExecuteAction() override {
    if (!precompiles(getCompilerInstance()) && has_seen_sycl(getCompilerInstance())) // in a precompiled header
      job_.start();
    frontend::keep_sycl_attributes(getCompilerInstance()); // or what they name would count as unused
    WrapperFrontendAction::ExecuteAction();
  }

private:
  device_job &job_;
};

struct embed_pass : llvm::PassInfoMixin<embed_pass> {
  std::function<void(llvm::Module &)> embed;

  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) const {

    embed(module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void pass_on_llvm_options(const clang::FrontendOptions &frontend) {
  std::vector<const char *> words{"sheath++"};
  for (const std::string &word : frontend.LLVMArgs)
    words.push_back(word.c_str());
  static std::once_flag once; // they are global, and the same for every file
  std::call_once(once, [&] { llvm::cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data()); });
}

} // namespace

int compile(llvm::ArrayRef<const char *> arguments, const target_choice &targets) {
  constexpr int refused = 2;
  clang::CompilerInstance compiler;
  clang::DiagnosticOptions plain;
  clang::TextDiagnosticPrinter printer(llvm::errs(), plain);
  clang::DiagnosticsEngine option_errors(clang::DiagnosticIDs::create(), plain, &printer, false);
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, option_errors))
    return refused;
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics();
  if (only_preprocesses(compiler))
    return preprocess(compiler) ? 0 : refused;
  pass_on_llvm_options(compiler.getFrontendOpts());
  if (compiler.getCodeGenOpts().TimePasses)
    compiler.createFrontendTimer();

  // The host's code may still contract, by its own flags. The code generator must not do it to the kernels as well.
  if (compiler.getLangOpts().getDefaultFPContractMode() == clang::LangOptions::FPM_Fast)
    compiler.getLangOpts().setDefaultFPContractMode(clang::LangOptions::FPM_FastHonorPragmas);

  device_job device(compiler.getInvocation(), targets);
  std::vector<report::finding> findings;
  const auto fail_with = [&](llvm::Error error) {
    if (!error)
      return;
    findings = report::findings_of(std::move(error));
    report::render_text(findings, llvm::errs());
    clang::DiagnosticsEngine &engine = compiler.getDiagnostics(); // an error of its own makes Clang drop its output
    engine.Report(engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "cannot compile the kernels of %0"))
        << compiler.getFrontendOpts().Inputs.front().getFile();
  };
  const auto finish_device = [&] {
    llvm::Expected<codegen::image> built = device.finish();
    if (built && !compiler.getDiagnosticOpts().IgnoreWarnings)
      report::render_text(built->warnings, llvm::errs());
    return built;
  };
  const embed_pass pass{.embed = [&](llvm::Module &module) {
    const bool launches = module.getNamedGlobal(codegen::image_symbol) != nullptr;
    if (!launches && !device.is_running())
      return;
    llvm::Expected<codegen::image> built = finish_device();
    if (!built)
      return fail_with(built.takeError());
    if (!device.part().bitcode.empty())
      add_record(device.part(), compiler.getCodeGenOpts().OptimizationLevel, targets.has_guards, module);
    if (launches && !device.part().is_incomplete())
      fail_with(codegen::embed_image(*built, module));
  }};
  compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back([&](llvm::PassBuilder &builder) {
    builder.registerOptimizerLastEPCallback([&](llvm::ModulePassManager &passes, llvm::OptimizationLevel,
                                                llvm::ThinOrFullLTOPhase) { passes.addPass(embed_pass(pass)); });
  });

  host_action action(clang::CreateFrontendAction(compiler), device);
  compiler.ExecuteAction(action);
  // Kernels that no object holds are checked all the same, as under -fsyntax-only.
  if (!compiler.getDiagnostics().hasErrorOccurred() && device.is_running())
    fail_with(finish_device().takeError());
  if (!compiler.getDiagnostics().hasErrorOccurred()) {
    if (precompiles(compiler) && has_seen_sycl(compiler))
      device.precompile_twin(compiler.getFrontendOpts().OutputFile);
    add_dependencies(device.headers(), compiler.getDependencyOutputOpts());
    return 0;
  }
  return std::max(refused, report::exit_status(findings));
}

} // namespace sheath::driver
