#include "frontend/invocation.hpp"

#include "cache/inputs.hpp"
#include "frontend/cuda/nvcc_flags.hpp"
#include "frontend/diagnostics.hpp"
#include "frontend/precompiled.hpp"
#include "frontend/sycl/attributes.hpp"
#include "frontend/sycl/pipe_name.hpp"
#include "frontend/toolchain.hpp"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::frontend {
namespace {

constexpr const char *device_triple = "nvptx64-nvidia-cuda";

std::vector<std::string> language_flags(ir::language language, side pass) {
  const std::string annotations = installed("include/sheath/prelude/annotations.h");
  switch (language) {
  case ir::language::cuda:
    return {"-xcuda",
            "-std=c++17",
            "--cuda-path=" + cuda_path(),
            cuda::stand_in_headers_flag(),
            "-DCCCL_DISABLE_NVTX", // CUB needs more of NVTX than its stand-in has
            "-fuse-cuid=none",
            pass == side::host ? "--cuda-host-only" : "--cuda-device-only",
            "-include",
            cuda_prelude_path()};
  case ir::language::opencl:
    // With every optional feature, 3.0 takes the programs of the versions before it too.
    return {"-xcl",
            std::string("--target=") + device_triple,
            "-nogpulib",
            "-cl-std=CL3.0",
            "-Xclang",
            "-cl-ext=+all",
            "-fgnu89-inline",
            "-Wno-error=incompatible-pointer-types",
            "-Wno-error=int-conversion",
            "-D__OPENCL_VERSION__=300",
            "-D__IMAGE_SUPPORT__=1",
            "-idirafter" + installed("include/sheath/prelude/opencl"),
            "-include",
            annotations};
  case ir::language::sycl:
    break;
  }
  std::vector<std::string> flags = sycl_flags();
  llvm::append_values(flags, "-xc++", "-include", annotations);
  return flags;
}

} // namespace

std::vector<std::string> sycl_flags() {
  register_sycl_attributes();
  register_pipe_name();
  return {"-std=c++20",     "-Xclang",
          "-fsycl-is-host", "-D__SHEATH__=1",
          "-isystem",       installed("include"),
          "-idirafter",     installed("libexec/sheath/opencl/include")};
}

void retarget_to_device(clang::CompilerInvocation &invocation) {
  clang::TargetOptions &target = invocation.getTargetOpts();
  clang::FrontendOptions &frontend = invocation.getFrontendOpts();
  frontend.AuxTriple = target.Triple;
  frontend.AuxTargetCPU = target.CPU;
  frontend.AuxTargetFeatures = target.FeaturesAsWritten;
  frontend.OutputFile.clear();
  frontend.TimeTracePath.clear();
  target = {};
  target.HostTriple = frontend.AuxTriple;
  target.Triple = device_triple;
  target.CPU = "sm_70";
  target.CodeModel = "default";

  clang::LangOptions &language = invocation.getLangOpts();
  language.SYCLIsHost = false;
  language.SYCLIsDevice = true;
  language.ConvergentFunctions = true;
  language.MathErrno = false;
  if (language.LongDoubleSize == 0) // kernels may not use one, but must agree on layouts and constants that do
    language.LongDoubleSize = llvm::Triple(frontend.AuxTriple).isX86() ? 80 : 128;
  language.NoBuiltinFuncs.emplace_back("printf"); // or Clang packs its arguments in NVIDIA's way

  if (language.OpenMP != 0) { // its directives are for the host, but both passes must take the same branches
    language.OpenMP = 0;
    invocation.getPreprocessorOpts().addMacroDef("_OPENMP=201511"); // for a later one, <omp.h> needs its directives
  }

  // A function's versions for several processors are the host's too, and Clang refuses them for a device.
  for (const char *macro : {"target_clones(...)=unused", "__target_clones__(...)=unused"})
    invocation.getPreprocessorOpts().addMacroDef(macro);

  // The triple is only the kernel IR's carrier: the same code goes to every back end.
  for (const char *macro : {"__NVPTX__", "__PTX__", "__CUDA_ARCH__", "_FORTIFY_SOURCE"})
    invocation.getPreprocessorOpts().addMacroUndef(macro);
  invocation.getCodeGenOpts().CXXCtorDtorAliases = false; // an alias is neither inlined nor dropped with its function
  invocation.getDependencyOutputOpts() = {};
  invocation.getDiagnosticOpts().DiagnosticSerializationFile.clear();
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system_for(const source &input, const overlay &in_memory) {
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::createPhysicalFileSystem());
  auto upper = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  files->pushOverlay(upper);
  if (cuda::is_foreign_c(input))
    upper->addFile(input.path, 0, llvm::MemoryBuffer::getMemBuffer("", input.path));
  for (const auto &[path, text] : in_memory)
    upper->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text, path));
  if (!input.directory.empty())
    std::ignore = files->setCurrentWorkingDirectory(input.directory); // or the parse names the file it cannot find
  return cache::watched(files);
}

llvm::Expected<std::shared_ptr<clang::CompilerInvocation>>
invocation_for(const source &input, side pass, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  std::vector<std::string> words{clang_path()};
  llvm::append_range(words, language_flags(input.language, pass));
  const auto names_architecture = [](llvm::StringRef flag) { return flag.starts_with("--offload-arch="); };
  if (input.language == ir::language::cuda && llvm::none_of(input.flags, names_architecture))
    words.emplace_back("--offload-arch=sm_90");
  if (!cuda::is_foreign_c(input))
    llvm::append_range(words, input.flags);
  llvm::append_values(words, "-fsyntax-only", "-w", "--", input.path);
  const auto arguments = llvm::map_to_vector(words, [](const std::string &word) { return word.c_str(); });

  error_collector errors;
  clang::DiagnosticOptions diagnostic_options;
  clang::CreateInvocationOptions options;
  options.Diags = clang::CompilerInstance::createDiagnostics(*files, diagnostic_options, &errors, false);
  options.VFS = std::move(files);
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(arguments, options);
  if (llvm::Error error = errors.take_errors())
    return error;
  if (invocation == nullptr)
    return report::refusal("input.parse", "the compiler flags do not describe one compilation", {input.path});

  invocation->getDiagnosticOpts().ShowCarets = false;    // or Clang prints a count of the errors
  invocation->getCodeGenOpts().LinkBitcodeFiles.clear(); // libdevice belongs to the NVIDIA back end
  if (input.language == ir::language::sycl && pass == side::device)
    retarget_to_device(*invocation);
  return invocation;
}

} // namespace sheath::frontend
