#include "frontend/kernels.hpp"

#include "frontend/annotations.hpp"
#include "frontend/cuda/lower.hpp"
#include "frontend/diagnostics.hpp"
#include "frontend/entry_points.hpp"
#include "frontend/extension.hpp"
#include "frontend/invocation.hpp"
#include "frontend/opencl/lower.hpp"
#include "frontend/precompiled.hpp"
#include "frontend/sycl/attributes.hpp"
#include "frontend/sycl/captures.hpp"
#include "frontend/sycl/sycl.hpp"
#include "frontend/users_functions.hpp"
#include "ir/first_values.hpp"
#include "ir/hierarchy/hierarchy.hpp"
#include "ir/library.hpp"
#include "ir/origins.hpp"
#include "ir/repeated_calls.hpp"
#include "ir/undefined.hpp"
#include "spaces/questions.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/Utils.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::frontend {
namespace {

/// Finds a language's kernels, and lowers its built-ins to ours.
using kernel_finder = llvm::function_ref<llvm::Expected<std::vector<ir::kernel>>(const device_unit &)>;

/// Generates IR, and hands it to a finder while the syntax tree still stands.
class kernel_action : public clang::ASTFrontendAction {
public:
  kernel_action(ir::program &result, kernel_finder find, const pass_extension &with)
      : result_(result), find_(find), with_(with) {}

  std::vector<report::finding> refusals;

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef file) override {
    auto generator = clang::CreateLLVMCodeGen(compiler.getDiagnostics(), file, compiler.getVirtualFileSystemPtr(),
                                              compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                              compiler.getCodeGenOpts(), *result_.context);
    generator_ = generator.get();
    return generator;
  }

  void ExecuteAction() override {
    keep_sycl_attributes(getCompilerInstance());
    if (with_.watch)
      with_.watch(getCompilerInstance().getPreprocessor());
    ASTFrontendAction::ExecuteAction();
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    if (compiler.getDiagnostics().hasErrorOccurred() || generator_->GetModule() == nullptr)
      return;
    const device_unit unit{compiler.getASTContext(), *generator_, *generator_->GetModule()};
    llvm::Expected<std::vector<ir::kernel>> kernels = find_(unit);
    if (kernels && with_.extend)
      with_.extend(unit, *kernels);
    if (kernels)
      result_.kernels = std::move(*kernels);
    else
      refusals = report::findings_of(kernels.takeError());
    result_.module = generator_->ReleaseModule();
  }

private:
  ir::program &result_;
  kernel_finder find_;
  const pass_extension &with_;
  clang::CodeGenerator *generator_ = nullptr;
};

class device_header_action : public clang::GeneratePCHAction {
  void ExecuteAction() override {
    keep_sycl_attributes(getCompilerInstance());
    GeneratePCHAction::ExecuteAction();
  }
};

/// Asks for the IR that an optimised build starts from, with source lines, whatever the user's flags say.
void ask_for_plain_ir(clang::CompilerInvocation &invocation) {
  clang::CodeGenOptions &options = invocation.getCodeGenOpts();
  options.OptimizationLevel = 2;
  options.setInlining(clang::CodeGenOptions::NormalInlining);
  options.DiscardValueNames = false;
  options.DebugColumnInfo = true;
  options.DebugCompilationDir = "."; // so that a file keeps the name that the user gave it
  options.setDebugInfo(std::max(options.getDebugInfo(), llvm::codegenoptions::DebugLineTablesOnly));
  options.setProfileInstr(llvm::driver::ProfileInstrKind::ProfileNone);
  options.CoverageMapping = false;
  options.TimePasses = false;
  options.InstrumentFunctions = false;
  options.InstrumentForProfiling = false;

  clang::LangOptions &language = invocation.getLangOpts();
  language.Sanitize.clear();
  language.setStackProtector(clang::LangOptions::SSPOff);
  // Contraction across statements would be each back end's own choice, and their results would differ.
  if (language.getDefaultFPContractMode() != clang::LangOptions::FPM_Off)
    language.setDefaultFPContractMode(clang::LangOptions::FPM_On);

  invocation.getFrontendOpts().DisableFree = false;
  invocation.getDiagnosticOpts().IgnoreWarnings = true;
  invocation.getDiagnosticOpts().ShowCarets = false;
}

llvm::Expected<ir::program> run_device_pass(std::shared_ptr<clang::CompilerInvocation> invocation,
                                            llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                            ir::language language, kernel_finder find, bool with_library,
                                            const pass_extension &with,
                                            const std::shared_ptr<clang::DependencyCollector> &headers = nullptr) {
  ask_for_plain_ir(*invocation);
  if (headers == nullptr) // or they would not be listed
    use_precompiled_prelude(*invocation, *files, with_library);
  ir::program result{.context = std::make_unique<llvm::LLVMContext>(), .source_language = language};
  error_collector errors;
  kernel_action action(result, find, with);
  clang::CompilerInstance compiler(std::move(invocation));
  compiler.createVirtualFileSystem(std::move(files), &errors);
  compiler.createDiagnostics(&errors, false);
  if (headers != nullptr)
    compiler.addDependencyCollector(headers);
  compiler.ExecuteAction(action);

  if (llvm::Error error = errors.take_errors())
    return error;
  if (!action.refusals.empty())
    return report::failure(std::move(action.refusals));
  if (result.module == nullptr)
    return llvm::createStringError("the device pass made no module");
  if (llvm::Error error = spaces::specialise(result))
    return error;
  return result;
}

using function_set = llvm::SmallPtrSet<const llvm::DISubprogram *, 32>;

function_set library_functions(const device_unit &unit) {
  function_set found;
  for (const llvm::Function &function : unit.module)
    if (const clang::FunctionDecl *written = function.isDeclaration() ? nullptr : unit.declaration_of(function))
      if (unit.syntax.getSourceManager().isInSystemHeader(written->getLocation()))
        found.insert(function.getSubprogram());
  return found;
}

/// Gives what was inlined from a library the place of the user's call.
void point_at_callers(llvm::Function &function, const function_set &library) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    const llvm::DILocation *place = instruction.getDebugLoc();
    while (place != nullptr && library.contains(place->getScope()->getSubprogram()))
      place = place->getInlinedAt();
    if (place != nullptr)
      instruction.setDebugLoc(place);
  }
}

enum class purpose { proofs, rules, spaces };

std::vector<llvm::Function *> functions_to_lower(const ir::program &program, purpose wanted) {
  std::vector<llvm::Function *> found;
  if (wanted != purpose::spaces)
    llvm::append_range(found, llvm::map_range(program.kernels, [](const ir::kernel &each) { return each.function; }));
  else
    for (llvm::Function &each : *program.module)
      if (!each.isDeclaration())
        found.push_back(&each);
  return found;
}

llvm::Expected<ir::program> compile_for_analysis(const source &input, const overlay &in_memory, bool with_library,
                                                 purpose wanted, const pass_extension &with = {}) {
  const auto files = file_system_for(input, in_memory);
  auto invocation = invocation_for(input, side::device, files);
  if (!invocation)
    return invocation.takeError();
  if (wanted == purpose::spaces)
    (*invocation)->getCodeGenOpts().setDebugInfo(llvm::codegenoptions::FullDebugInfo);

  const bool for_rules = wanted == purpose::rules;
  function_set library;
  std::vector<ir::kernel> uninstantiated;
  const auto find = [&](const device_unit &unit) -> llvm::Expected<std::vector<ir::kernel>> {
    lower_annotations(unit);
    library = library_functions(unit);
    for (llvm::Function &each : unit.module)
      if (for_rules && !library.contains(each.getSubprogram()))
        ir::remember_operations(each);
    for (llvm::Function &each : unit.module)
      if (wanted != purpose::spaces && !library.contains(each.getSubprogram()))
        ir::mark_unset_variables(each);
    for (const llvm::Function &each : unit.module)
      if (wanted != purpose::proofs && is_portable(each))
        library.insert(each.getSubprogram());
    const bool is_sycl = input.language == ir::language::sycl;
    if (!is_sycl) {
      cuda::keep_calls(unit.module);
      uninstantiated = uninstantiated_kernels(unit.syntax);
    }
    llvm::Expected<std::vector<ir::kernel>> kernels = is_sycl ? find_sycl_kernels(unit) : find_entry_points(unit);
    if (kernels && wanted == purpose::spaces)
      keep_users_functions(unit, *kernels);
    return kernels;
  };
  llvm::Expected<ir::program> result =
      run_device_pass(std::move(*invocation), files, input.language, find, with_library, with);
  if (!result)
    return result;
  result->uninstantiated = std::move(uninstantiated);

  for (llvm::Function *each : functions_to_lower(*result, wanted)) {
    ir::forward_fields(*each);
    if (wanted != purpose::spaces) // it needs the whole kernel in one function
      ir::choose_group_form(*each, abi::group_form::exact);
    if (input.language == ir::language::cuda)
      cuda::lower(*each);
    else if (input.language == ir::language::opencl)
      opencl::lower(*each);
    point_at_callers(*each, library);
  }
  if (input.language != ir::language::sycl)
    if (llvm::Error error = spaces::specialise(*result)) // variables whose addresses went to built-ins are now free
      return error;
  ir::restore_operations(*result->module);
  return result;
}

} // namespace

llvm::Expected<ir::program> compile_extended(const source &input, const overlay &in_memory, bool for_rules,
                                             const pass_extension &with) {
  return with_library_if_it_helps(input, in_memory, [&](bool with_library) {
    return compile_for_analysis(input, in_memory, with_library, for_rules ? purpose::rules : purpose::proofs, with);
  });
}

llvm::Expected<ir::program> compile_kernels(const source &input, const overlay &in_memory, bool for_rules) {
  return compile_extended(input, in_memory, for_rules, {});
}

llvm::Expected<ir::program> compile_functions(const source &input) {
  return compile_for_analysis(input, {}, false, purpose::spaces);
}

void precompile_for_device(std::shared_ptr<clang::CompilerInvocation> device_pass) {
  ask_for_plain_ir(*device_pass);
  clang::IgnoringDiagConsumer silence;
  clang::CompilerInstance compiler(std::move(device_pass));
  compiler.createVirtualFileSystem(llvm::vfs::getRealFileSystem(), &silence);
  compiler.createDiagnostics(&silence, false);
  device_header_action action;
  compiler.ExecuteAction(action);
}

llvm::Expected<ir::program> compile_sycl_kernels(std::shared_ptr<clang::CompilerInvocation> device_pass,
                                                 std::vector<std::string> &headers, device_part &part) {
  const clang::CodeGenOptions &asked = device_pass->getCodeGenOpts();
  const bool is_debugged = asked.OptimizationLevel == 0 && asked.hasReducedDebugInfo();
  const auto find_and_check = [&](const device_unit &unit) -> llvm::Expected<std::vector<ir::kernel>> {
    if (llvm::Error error = check_sycl_restrictions(unit))
      return error;
    if (is_debugged)
      show_captures(unit);
    llvm::Expected<std::vector<ir::kernel>> kernels = find_sycl_kernels(unit);
    for (const llvm::DISubprogram *each : library_functions(unit))
      ir::mark_as_library(each, unit.module);
    if (!kernels)
      return kernels;
    part = device_part_of(unit, *kernels);
    for (const ir::kernel &each : *kernels)
      ir::share_repeated_calls(*each.function);
    return kernels;
  };
  const auto collector = std::make_shared<clang::DependencyCollector>();
  auto result = run_device_pass(std::move(device_pass), llvm::vfs::getRealFileSystem(), ir::language::sycl,
                                find_and_check, false, {}, collector);
  llvm::append_range(headers, collector->getDependencies());
  return result;
}

} // namespace sheath::frontend
