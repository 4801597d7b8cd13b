#include "driver/options.hpp"

#include "codegen/ptx/ptx.hpp"
#include "report/finding.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::driver {
namespace {

constexpr llvm::StringRef default_targets = "cpu,compute_75,sm_90,spirv";

llvm::Expected<target_choice> parse_targets(llvm::StringRef list) {
  target_choice chosen;
  for (const llvm::StringRef name : llvm::split(list, ',')) {
    if (name == "cpu" || name == "spirv") {
      (name == "cpu" ? chosen.cpu : chosen.spirv) = true;
      continue;
    }
    llvm::StringRef digits = name;
    const bool is_machine = digits.consume_front("sm_");
    unsigned architecture = 0;
    if (!(is_machine || digits.consume_front("compute_")) || digits.getAsInteger(10, architecture) ||
        !codegen::is_known_architecture(architecture))
      return report::refusal("usage", "unknown target '" + name +
                                          "'; --targets takes cpu, spirv, and sm_NN or compute_NN from 75 on, as in "
                                          "--targets=cpu,sm_90");
    chosen.oldest_gpu = std::min(chosen.oldest_gpu.value_or(architecture), architecture);
    if (is_machine && !llvm::is_contained(chosen.machine_gpus, architecture))
      chosen.machine_gpus.push_back(architecture);
  }
  return chosen;
}

} // namespace

llvm::Expected<options> parse_options(llvm::ArrayRef<const char *> arguments) {
  options parsed;
  std::optional<llvm::StringRef> targets;
  bool has_guards = true;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    llvm::StringRef word = arguments[i];
    if (word.consume_front("--targets="))
      targets = word;
    else if (word == "--targets" && i + 1 < arguments.size())
      targets = arguments[++i];
    else if (word == "-fguards" || word == "-fno-guards")
      has_guards = word == "-fguards";
    else if (word != "-fsycl") // every file is SYCL
      parsed.for_clang.push_back(arguments[i]);
  }
  if (llvm::Error error = parse_targets(targets.value_or(default_targets)).moveInto(parsed.targets))
    return error;
  parsed.targets.is_named = targets.has_value();
  parsed.targets.has_guards = has_guards;
  if (!has_guards)
    parsed.for_clang.insert(parsed.for_clang.begin(),
                            {"--start-no-unused-arguments", "-D__SHEATH_NO_GUARDS__", "--end-no-unused-arguments"});
  return parsed;
}

llvm::StringRef help_text() {
  return R"(Usage: sheath++ [--targets=LIST] [CLANG OPTIONS] FILE...

Compiles single-source SYCL 2020, ahead of time, for the CPU, NVIDIA GPUs and OpenCL.
A file of OpenCL C (.cl) becomes a SPIR-V file without generic pointers.
The defaults are -O2 and -std=c++20. Clang's options mean what they mean to clang++.

  --targets=LIST     Separated by commas (default: cpu,compute_75,sm_90,spirv)
                       cpu         x86-64, with AVX2 and AVX-512 chosen at start-up, or AArch64
                       sm_NN       machine code for that GPU, and PTX for newer ones
                       compute_NN  PTX only, which the driver compiles when the program starts
                       spirv       SPIR-V 1.4, for OpenCL drivers
  --target=TRIPLE    Cross-compile, as with aarch64-linux-gnu
  -fno-guards        Leave out the checks of kernels' accesses, and of copies and fills
  -ffp-contract=off  Round every product, as nvcc's -fmad=false does

Example: sheath++ -O2 hardened/*.cpp -o app && SHEATH_DEVICE=cpu ./app
)";
}

} // namespace sheath::driver
