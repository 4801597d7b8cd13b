#include "driver/opencl_c.hpp"

#include "codegen/spirv/opencl_c.hpp"
#include "frontend/toolchain.hpp"
#include "report/temporary.hpp"

#include <clang/Options/Options.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SourceMgr.h>

namespace sheath::driver {
namespace {

namespace option = clang::options;
using words = std::vector<std::string>;

llvm::opt::InputArgList parse(llvm::ArrayRef<const char *> arguments) {
  unsigned missing_index = 0, missing_count = 0;
  return clang::getDriverOptTable().ParseArgs(arguments, missing_index, missing_count,
                                              llvm::opt::Visibility(option::ClangOption));
}

bool is_opencl_c(const llvm::opt::ArgList &parsed, llvm::StringRef input) {
  return parsed.hasArg(option::OPT_x) ? parsed.getLastArgValue(option::OPT_x) == "cl" : input.ends_with(".cl");
}

/// Our defaults, the user's options without inputs and output, and `more`.
bool run_clang(const llvm::opt::ArgList &parsed, const words &more) {
  const std::string clang = frontend::clang_path();
  llvm::opt::ArgStringList users;
  for (const llvm::opt::Arg *each : parsed)
    if (!each->getOption().matches(option::OPT_INPUT) && !each->getOption().matches(option::OPT_o))
      each->render(parsed, users);
  std::vector<llvm::StringRef> all{clang, "--driver-mode=gcc", "--no-default-config", "--target=spirv64",
                                   "-cl-std=CL2.0"};
  llvm::append_range(all, users);
  llvm::append_range(all, more);
  return llvm::sys::ExecuteAndWait(clang, all) == 0;
}

/// Null if Clang has printed errors.
llvm::Expected<std::unique_ptr<llvm::Module>> read_source(const llvm::opt::ArgList &parsed, const std::string &input,
                                                          llvm::StringRef output, llvm::LLVMContext &context) {
  llvm::Expected<report::temporary_folder> folder = report::make_temporary_folder();
  if (!folder)
    return folder.takeError();
  const std::string path = **folder + "/source.bc";
  words more{"-c", "-emit-llvm", "-O1", "-Xclang", "-disable-llvm-passes", "-gline-tables-only", "-o", path, input};
  if (parsed.hasArg(option::OPT_MD, option::OPT_MMD) && !parsed.hasArg(option::OPT_MT, option::OPT_MQ))
    llvm::append_values(more, "-MQ", output.str());
  if (parsed.hasArg(option::OPT_MD, option::OPT_MMD) && !parsed.hasArg(option::OPT_MF))
    llvm::append_values(more, "-MF", output.drop_back(llvm::sys::path::extension(output).size()).str() + ".d");
  llvm::SMDiagnostic problem;
  return run_clang(parsed, more) ? llvm::parseIRFile(path, problem, context) : nullptr;
}

llvm::Expected<bool> compile_together(const llvm::opt::ArgList &parsed, const words &inputs, llvm::StringRef output) {
  ir::program program{.context = std::make_unique<llvm::LLVMContext>(), .source_language = ir::language::opencl};
  std::string conflict;
  program.context->setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *what, void *text) {
        llvm::raw_string_ostream out(*static_cast<std::string *>(text));
        llvm::DiagnosticPrinterRawOStream printer(out);
        what->print(printer);
      },
      &conflict);
  for (const std::string &input : inputs) {
    if (llvm::sys::fs::equivalent(input, output))
      return report::refusal("usage", "the output would replace an input", {input});
    llvm::Expected<std::unique_ptr<llvm::Module>> part = read_source(parsed, input, output, *program.context);
    if (!part || *part == nullptr)
      return part ? llvm::Expected<bool>(false) : part.takeError();
    if (program.module == nullptr)
      program.module = std::move(*part);
    else if (llvm::Linker::linkModules(*program.module, std::move(*part)))
      return report::refusal("kernel.spirv", conflict, {input});
  }
  llvm::Expected<std::string> code = codegen::build_opencl_c(program, frontend::installed("libexec/sheath/opencl/llc"));
  if (!code)
    return code.takeError();
  if (llvm::Error error =
          llvm::writeToOutput(output, [&](llvm::raw_ostream &out) { return out << *code, llvm::Error::success(); }))
    return report::refusal("output.unwritable", llvm::toString(std::move(error)));
  return true;
}

} // namespace

bool names_opencl_c(llvm::ArrayRef<const char *> arguments) {
  const llvm::opt::InputArgList parsed = parse(arguments);
  return llvm::any_of(parsed.getAllArgValues(option::OPT_INPUT),
                      [&](const std::string &input) { return is_opencl_c(parsed, input); });
}

llvm::Expected<bool> compile_opencl_c(llvm::ArrayRef<const char *> arguments) {
  const llvm::opt::InputArgList parsed = parse(arguments);
  words inputs = parsed.getAllArgValues(option::OPT_INPUT);
  for (const std::string &input : inputs)
    if (!is_opencl_c(parsed, input))
      return report::refusal("usage", "OpenCL C becomes a SPIR-V file of its own; compile it apart from this", {input});
  if (parsed.hasArg(option::OPT_S, option::OPT_emit_llvm))
    return report::refusal("usage", "OpenCL C becomes only binary SPIR-V; spirv-dis prints that");
  const llvm::StringRef output = parsed.getLastArgValue(option::OPT_o);
  if (parsed.hasArg(option::OPT_E, option::OPT_M, option::OPT_MM, option::OPT_fsyntax_only)) {
    if (!output.empty())
      llvm::append_values(inputs, "-o", output.str());
    return run_clang(parsed, inputs);
  }
  if (!output.empty())
    return compile_together(parsed, inputs, output);
  for (const std::string &input : inputs)
    if (auto done = compile_together(parsed, {input}, llvm::sys::path::stem(input).str() + ".spv"); !done || !*done)
      return done;
  return true;
}

} // namespace sheath::driver
