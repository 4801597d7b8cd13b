#include "driver/driver.hpp"

#include "driver/compile.hpp"
#include "driver/device_link.hpp"
#include "driver/linker.hpp"
#include "driver/opencl_c.hpp"
#include "driver/runtime_library.hpp"
#include "driver/toolchain_libraries.hpp"
#include "frontend/invocation.hpp"
#include "frontend/toolchain.hpp"
#include "report/render.hpp"
#include "verify/solver/version.hpp"

#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Driver/Job.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Options/Options.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

namespace sheath::driver {
namespace {

namespace option = clang::options;
namespace types = clang::driver::types;

constexpr int refused = 2;

int fail(llvm::Error error) {
  const std::vector<report::finding> findings = report::findings_of(std::move(error));
  report::render_text(findings, llvm::errs());
  return report::exit_status(findings);
}

bool links_a_program(const llvm::opt::ArgList &arguments) {
  const auto is_header = [&](llvm::StringRef input) {
    const types::ID type = types::lookupTypeForExtension(input.rsplit('.').second);
    return arguments.getLastArgValue(option::OPT_x).ends_with("-header") ||
           (type != types::TY_INVALID && types::onlyPrecompileType(type));
  };
  return !llvm::all_of(arguments.getAllArgValues(option::OPT_INPUT), is_header) &&
         !arguments.hasArgNoClaim(option::OPT_c, option::OPT_S, option::OPT_E, option::OPT_M, option::OPT_MM,
                                  option::OPT_fsyntax_only, option::OPT_r);
}

/// In `-o *.cpp` the program's name is missing, and the first source would take its place.
llvm::Error check_output(const llvm::opt::ArgList &arguments) {
  const llvm::StringRef output = arguments.getLastArgValue(option::OPT_o);
  if (!llvm::sys::fs::is_regular_file(output))
    return llvm::Error::success();
  llvm::file_magic content;
  const bool is_source = links_a_program(arguments) &&
                         types::isDerivedFromC(types::lookupTypeForExtension(output.rsplit('.').second)) &&
                         !llvm::identify_magic(output, content) && content == llvm::file_magic::unknown;
  const bool is_input = !arguments.hasArgNoClaim(option::OPT_r) &&
                        llvm::any_of(arguments.getAllArgValues(option::OPT_INPUT), [&](const std::string &input) {
                          return llvm::sys::fs::equivalent(input, output);
                        });
  if (is_source || is_input)
    return report::refusal("usage", "the output would replace this source; give -o another name", {output.str()});
  return llvm::Error::success();
}

/// The user's command line between our defaults, which it overrides, and the runtime, which its objects need.
llvm::Expected<std::vector<std::string>> command_for_clang(llvm::ArrayRef<const char *> users) {
  unsigned missing_index = 0;
  unsigned missing_count = 0;
  const llvm::opt::InputArgList parsed = clang::getDriverOptTable().ParseArgs(
      users, missing_index, missing_count, llvm::opt::Visibility(option::ClangOption));
  if (missing_count != 0)
    return report::refusal("usage", llvm::Twine("'") + users[missing_index] + "' needs a value");
  for (const std::string &input : parsed.getAllArgValues(option::OPT_INPUT))
    if (llvm::StringRef(input).ends_with_insensitive(".cu") && !parsed.hasArg(option::OPT_x))
      return report::refusal("input.language", "sheath++ compiles SYCL; turn this CUDA into SYCL with `sheath harden`",
                             {input});
  if (llvm::Error error = check_output(parsed))
    return error;

  std::vector<std::string> words{frontend::clang_path(), "--start-no-unused-arguments", "-O2", "-fuse-ld=lld"};
  llvm::append_range(words, frontend::sycl_flags());
  words.emplace_back("--end-no-unused-arguments");
  llvm::append_range(words, users);
  const bool asks_for_runtime = parsed.getLastArgValue(option::OPT_print_file_name_EQ) == runtime_name;
  if (!asks_for_runtime && !links_a_program(parsed))
    return words;
  llvm::Expected<std::string> runtime = runtime_library(parsed);
  if (!runtime)
    return runtime.takeError();
  if (asks_for_runtime)
    words.push_back("-print-file-name=" + *runtime);
  else
    llvm::append_values(words, "-Xlinker", *runtime, "-lpthread", "-ldl");
  return words;
}

/// Whether a job turns C++ into code, checks it, precompiles it, or preprocesses a file of it.
bool compiles_cxx(const clang::driver::Command &job) {
  const llvm::opt::ArgStringList &words = job.getArguments();
  const auto is_compiling = [&](llvm::StringRef word) {
    if (word == "-E" || word == "-Eonly")
      return llvm::StringRef(job.getInputInfos().front().getFilename()) != "-";
    return llvm::is_contained({"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc", "-fsyntax-only", "-emit-pch"}, word);
  };
  return !words.empty() && llvm::StringRef(words.front()) == "-cc1" && job.getInputInfos().size() == 1 &&
         types::isCXX(job.getInputInfos().front().getType()) && llvm::any_of(words, is_compiling);
}

int run_tool(clang::driver::Compilation &compilation, clang::driver::Command &job, const target_choice &targets) {
  if (job.getSource().getKind() != clang::driver::Action::LinkJobClass) {
    const clang::driver::Command *failed = nullptr;
    return compilation.ExecuteCommand(job, failed) == 0 ? 0 : refused;
  }
  llvm::Expected<bool> is_linked = run_linker(compilation, job);
  if (is_linked && *is_linked && !compilation.getArgs().hasArgNoClaim(option::OPT_r)) {
    llvm::Expected<bool> has_more = add_linked_kernels(compilation, job, targets);
    if (!has_more)
      return fail(has_more.takeError());
    if (*has_more)
      is_linked = run_linker(compilation, job);
  }
  return !is_linked ? fail(is_linked.takeError()) : *is_linked ? 0 : refused;
}

int run_job(clang::driver::Compilation &compilation, clang::driver::Command &job, const target_choice &targets) {
  if (!compiles_cxx(job))
    return run_tool(compilation, job, targets);
  const clang::driver::InputInfo &input = job.getInputInfos().front();
  if (input.getType() == types::TY_PP_CXX || llvm::StringRef(input.getFilename()) == "-")
    return fail(report::refusal("usage", "SYCL is read twice, for the host and for the device; name the source file, "
                                         "not standard input or preprocessed text"));
  if (compilation.getArgs().hasArgNoClaim(option::OPT_v))
    job.Print(llvm::errs(), "\n", false);
  return compile(llvm::ArrayRef(job.getArguments()).drop_front(), targets);
}

int run_jobs(clang::driver::Compilation &compilation, const target_choice &targets) {
  for (const char *each : compilation.getTempFiles())
    llvm::sys::RemoveFileOnSignal(each);
  int status = 0;
  for (clang::driver::Command &job : compilation.getJobs()) {
    if (status != 0 && !compiles_cxx(job)) // other files' errors are still worth seeing
      continue;
    // Until the job ends, a program may lack kernels, and an old object may have lost the list of its headers.
    const auto *action = llvm::cast<clang::driver::JobAction>(&job.getSource());
    const auto outputs = llvm::filter_to_vector(
        std::array{compilation.getResultFiles().lookup(action), compilation.getFailureResultFiles().lookup(action)},
        [](const char *path) { return path != nullptr && llvm::StringRef(path) != "-"; });
    for (const char *each : outputs)
      llvm::sys::RemoveFileOnSignal(each);
    const int own = run_job(compilation, job, targets);
    for (const char *each : outputs)
      llvm::sys::DontRemoveFileOnSignal(each);
    if (own != 0)
      compilation.CleanupFileMap(compilation.getResultFiles(), action);
    status = std::max(status, own);
  }
  return status;
}

} // namespace

int run(llvm::ArrayRef<const char *> arguments) {
  llvm::BumpPtrAllocator strings;
  llvm::SmallVector<const char *> expanded(arguments);
  if (llvm::Error error =
          llvm::cl::ExpansionContext(strings, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(expanded))
    return fail(report::refusal("usage", llvm::toString(std::move(error))));
  if (llvm::any_of(expanded, [](llvm::StringRef word) { return word == "--help" || word == "-help"; }) ||
      (expanded.size() == 1 && expanded.front() == llvm::StringRef("-h"))) {
    llvm::outs() << help_text();
    return 0;
  }
  llvm::Expected<options> chosen = parse_options(expanded);
  if (!chosen)
    return fail(chosen.takeError());
  if (names_opencl_c(chosen->for_clang)) {
    llvm::Expected<bool> is_done = compile_opencl_c(chosen->for_clang);
    return !is_done ? fail(is_done.takeError()) : *is_done ? 0 : refused;
  }
  llvm::Expected<std::vector<std::string>> words = command_for_clang(chosen->for_clang);
  if (!words)
    return fail(words.takeError());
  std::vector<const char *> command;
  for (const std::string &word : *words)
    command.push_back(word.c_str());

  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();

  const std::unique_ptr<clang::DiagnosticOptions> style = clang::CreateAndPopulateDiagOpts(command);
  clang::TextDiagnosticPrinter printer(llvm::errs(), *style);
  printer.setPrefix("sheath++");
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), *style, &printer, false);
  clang::ProcessWarningOptions(diagnostics, *style, *llvm::vfs::getRealFileSystem(), false);
  clang::driver::Driver clang_driver(command.front(), llvm::sys::getDefaultTargetTriple(), diagnostics);
  const std::unique_ptr<clang::driver::Compilation> compilation(clang_driver.BuildCompilation(command));
  if (compilation == nullptr || compilation->containsError() || diagnostics.hasErrorOccurred())
    return refused;
  if (compilation->getArgs().hasArg(option::OPT__version)) // after Clang's, which build systems read
    llvm::outs() << "sheath++ " << verify::versions() << '\n';
  for (clang::driver::Command &job : compilation->getJobs())
    if (job.getSource().getKind() == clang::driver::Action::LinkJobClass)
      detach_from_toolchain(job);
  if (compilation->getArgs().hasArg(option::OPT__HASH_HASH_HASH)) {
    compilation->getJobs().Print(llvm::errs(), "\n", true);
    return 0;
  }
  return run_jobs(*compilation, chosen->targets);
}

} // namespace sheath::driver
