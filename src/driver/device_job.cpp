#include "driver/device_job.hpp"

#include "driver/preconditions.hpp"
#include "frontend/invocation.hpp"
#include "frontend/kernels.hpp"
#include "frontend/toolchain.hpp"

#include <clang/Lex/PreprocessorOptions.h>

namespace sheath::driver {
namespace {

codegen::targets targets_of(const clang::CompilerInvocation &host_pass, const target_choice &chosen) {
  if (host_pass.getFrontendOpts().ProgramAction == clang::frontend::ParseSyntaxOnly)
    return {.cpu = {}, .cuda = {}, .guarding = {.checks = chosen.has_guards, .makes_fast_variants = false}};
  const clang::CodeGenOptions &options = host_pass.getCodeGenOpts();
  return targets_for(chosen, llvm::Triple(host_pass.getTargetOpts().Triple), options.OptimizationLevel,
                     options.getDebugInfo() > llvm::codegenoptions::LocTrackingOnly);
}

std::string device_twin(llvm::StringRef precompiled) { return precompiled.str() + ".device"; }

/// A cache of builds may bring back a precompiled header without its twin.
bool has_current_twin(llvm::StringRef precompiled) {
  llvm::sys::fs::file_status own;
  llvm::sys::fs::file_status twin;
  return !precompiled.empty() && !llvm::sys::fs::status(precompiled, own) &&
         !llvm::sys::fs::status(device_twin(precompiled), twin) &&
         twin.getLastModificationTime() >= own.getLastModificationTime();
}

/// A precompiled header holds what the host pass saw, so the device pass reads its twin, or else the header itself.
void read_precompiled_header_again(clang::PreprocessorOptions &options) {
  if (has_current_twin(options.ImplicitPCHInclude)) {
    options.ImplicitPCHInclude = device_twin(options.ImplicitPCHInclude);
    return;
  }
  llvm::StringRef header = options.ImplicitPCHInclude;
  if (header.consume_back(".pch") || header.consume_back(".gch"))
    if (!llvm::is_contained(options.Includes, header) && llvm::sys::fs::exists(header))
      options.Includes.insert(options.Includes.begin(), header.str());
  options.ImplicitPCHInclude.clear();
}

} // namespace

codegen::targets targets_for(const target_choice &chosen, const llvm::Triple &triple, unsigned optimisation,
                             bool debug_info) {
  codegen::targets targets;
  targets.guarding = {.checks = chosen.has_guards, .makes_fast_variants = optimisation > 0};
  if (chosen.cpu)
    targets.cpu = {.triple = triple, .optimisation = optimisation, .debug_info = debug_info};
  if (chosen.oldest_gpu)
    targets.cuda = {.oldest_architecture = *chosen.oldest_gpu,
                    .machine_architectures = chosen.machine_gpus,
                    .optimisation = optimisation,
                    .libdevice = frontend::cuda_path("nvvm/libdevice/libdevice.10.bc"),
                    .ptxas = frontend::cuda_path("bin/ptxas")};
  if (chosen.spirv)
    targets.spirv = {.library = frontend::installed("libexec/sheath/opencl/kernels.bc"),
                     .is_required = chosen.is_named};
  return targets;
}

device_job::device_job(const clang::CompilerInvocation &host_pass, const target_choice &chosen)
    : invocation_(std::make_shared<clang::CompilerInvocation>(host_pass)), targets_(targets_of(host_pass, chosen)) {
  frontend::retarget_to_device(*invocation_);
  read_precompiled_header_again(invocation_->getPreprocessorOpts());
}

device_job::~device_job() {
  if (is_running())
    llvm::consumeError(finish().takeError()); // the host pass failed, and has said the same
}

void device_job::start() {
  if (invocation_ == nullptr)
    return;
  result_ =
      std::async(std::launch::async, [this, invocation = std::move(invocation_)]() -> llvm::Expected<codegen::image> {
        llvm::Expected<ir::program> kernels = frontend::compile_sycl_kernels(invocation, headers_, part_);
        if (!kernels)
          return kernels.takeError();
        if (part_.is_incomplete())
          return codegen::image{};
        llvm::Expected<codegen::image> built = codegen::build_image(std::move(*kernels), targets_);
        if (built && targets_.guarding.checks)
          add_preconditions(*invocation, headers_, *built);
        return built;
      });
}

llvm::Expected<codegen::image> device_job::finish() {
  start();
  return result_.get();
}

void device_job::precompile_twin(llvm::StringRef precompiled) {
  invocation_->getFrontendOpts().OutputFile = device_twin(precompiled);
  frontend::precompile_for_device(std::move(invocation_));
}

} // namespace sheath::driver
