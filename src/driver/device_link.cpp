#include "driver/device_link.hpp"

#include "driver/device_job.hpp"
#include "driver/device_records.hpp"
#include "driver/runtime_library.hpp"
#include "report/render.hpp"

#include <clang/Driver/Driver.h>
#include <clang/Driver/ToolChain.h>
#include <clang/Options/Options.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Signals.h>
#include <llvm/Target/TargetMachine.h>

namespace sheath::driver {
namespace {

llvm::Error write_object(const codegen::image &built, const std::string &symbol, const llvm::Triple &triple,
                         llvm::StringRef path) {
  std::string problem;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (target == nullptr)
    return llvm::createStringError(problem);
  llvm::TargetOptions options;
  options.UseInitArray = true;
  const std::unique_ptr<llvm::TargetMachine> machine(
      target->createTargetMachine(triple, "", "", options, llvm::Reloc::PIC_));

  llvm::LLVMContext context;
  llvm::Module host("kernels", context);
  host.setTargetTriple(triple);
  host.setDataLayout(machine->createDataLayout());
  host.getOrInsertGlobal(codegen::image_symbol, llvm::Type::getInt8Ty(context));
  if (llvm::Error error = codegen::embed_image(built, host))
    return error;
  llvm::GlobalVariable &image = *host.getNamedGlobal(codegen::image_symbol);
  image.setName(symbol);
  image.setLinkage(llvm::GlobalValue::ExternalLinkage);
  image.setVisibility(llvm::GlobalValue::HiddenVisibility);

  std::error_code error;
  llvm::raw_fd_ostream out(path, error);
  llvm::legacy::PassManager passes;
  if (error || machine->addPassesToEmitFile(passes, out, nullptr, llvm::CodeGenFileType::ObjectFile))
    return report::refusal("output.unwritable", "cannot write this temporary file", {path.str()});
  passes.run(host);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<bool> add_linked_kernels(clang::driver::Compilation &compilation, clang::driver::Command &link,
                                        const target_choice &chosen) {
  auto records = read_records(link.getOutputFilenames().front());
  if (!records)
    return records.takeError();
  std::vector<frontend::device_part> parts;
  for (const device_record &each : *records)
    parts.push_back(each.part);

  const llvm::Triple &triple = compilation.getDefaultToolChain().getTriple();
  llvm::opt::ArgStringList words = link.getArguments();
  std::set<std::string> done{""};
  for (const device_record &each : *records) {
    if (!done.insert(each.image_symbol).second)
      continue;
    llvm::Expected<ir::program> kernels = frontend::link_kernels(each.part, parts);
    if (!kernels)
      return kernels.takeError();
    codegen::targets targets = targets_for(chosen, triple, each.optimisation, false);
    targets.guarding.checks = each.has_guards;
    llvm::Expected<codegen::image> built = codegen::build_image(std::move(*kernels), targets);
    if (!built)
      return built.takeError();
    if (!compilation.getArgs().hasArgNoClaim(clang::options::OPT_w))
      report::render_text(built->warnings, llvm::errs());
    const char *path = compilation.addTempFile(
        compilation.getArgs().MakeArgString(compilation.getDriver().GetTemporaryPath("kernels", "o")));
    llvm::sys::RemoveFileOnSignal(path);
    if (llvm::Error error = write_object(*built, each.image_symbol, triple, path))
      return error;
    words.insert(llvm::find_if(words, [](llvm::StringRef word) { return word.ends_with(runtime_name); }), path);
  }
  link.replaceArguments(words);
  return done.size() > 1;
}

} // namespace sheath::driver
