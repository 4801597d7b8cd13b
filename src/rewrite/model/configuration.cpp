#include "rewrite/model/configuration.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite::model {
namespace {

constexpr std::size_t longest_name = 63;

constexpr llvm::StringLiteral banner = R"(% Configures GPU Coder for static memory and for one function.
% Written by Sheath, whose tests cannot run it in MATLAB: check each setting against your release.
)";

constexpr llvm::StringLiteral for_function = R"(
cfg = coder.gpuConfig('lib');
cfg.GenCodeOnly = true;
cfg.FilePartitionMethod = 'SingleFile';
cfg.EnableVariableSizing = false;
cfg.EnableRuntimeRecursion = false;
if isprop(cfg, 'EnableDynamicMemoryAllocation')
    cfg.EnableDynamicMemoryAllocation = false;
else
    cfg.DynamicMemoryAllocation = 'Off';
end
if isprop(cfg, 'InlineBetweenUserFunctions')
    cfg.InlineBetweenUserFunctions = 'Always';
end

% Sheath chooses the memory model later, and cannot migrate calls of vendor libraries.
cfg.GpuConfig.MallocMode = 'discrete';
for setting = {'EnableMemoryManager', 'EnableCUBLAS', 'EnableCUSOLVER', 'EnableCUFFT'}
    if isprop(cfg.GpuConfig, setting{1})
        cfg.GpuConfig.(setting{1}) = false;
    end
end

% To generate code, first set example_inputs to a cell array with a value of the right size and class for each input.
if exist('example_inputs', 'var')
    codegen('-config', cfg, source, '-args', example_inputs);
end
)";

constexpr llvm::StringLiteral for_model = R"(
model = load_system(source);
settings = getActiveConfigSet(model);
set_param(settings, 'TargetLang', 'C++');
set_param(settings, 'GenerateGPUCode', 'CUDA');
set_param(settings, 'MATLABDynamicMemAlloc', 'off');
set_param(settings, 'EnableRuntimeRecursion', 'off');

% Sheath chooses the memory model later, and cannot migrate calls of vendor libraries.
set_param(settings, 'GPUMallocMode', 'discrete');
for setting = {'GPUEnableMemoryManager', 'GPUcuBLAS', 'GPUcuSOLVER', 'GPUcuFFT'}
    if isValidParam(settings, setting{1})
        set_param(settings, setting{1}, 'off');
    end
end

% The model is left open. save_system(model) keeps the settings, and slbuild(model) generates code.
)";

/// An expression for the text. A literal cannot hold a line end, so control characters are given by number.
std::string quoted(llvm::StringRef text) {
  std::string literal = "'";
  bool is_joined = false;
  for (const char each : text) {
    const bool is_control = static_cast<unsigned char>(each) < ' ';
    literal += is_control ? "', char(" + std::to_string(each) + "), '" : std::string(each == '\'' ? 2 : 1, each);
    is_joined |= is_control;
  }
  return is_joined ? "[" + literal + "']" : literal + "'";
}

} // namespace

std::string configuration_name(llvm::StringRef file_name) {
  std::string name = ("configure_" + llvm::sys::path::stem(file_name)).str().substr(0, longest_name);
  std::ranges::replace_if(name, [](char each) { return !llvm::isAlnum(each); }, '_');
  if (name + ".m" == file_name)
    name.pop_back();
  return name + ".m";
}

std::string configuration_for(llvm::StringRef file_name, bool is_simulink) {
  return (banner + "source = fullfile(fileparts(mfilename('fullpath')), " + quoted(file_name) + ");\n" +
          (is_simulink ? for_model : for_function))
      .str();
}

} // namespace sheath::rewrite::model
