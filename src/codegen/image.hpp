// The kernels of one source file, built for every target, in the form that the runtime reads.
#pragma once

#include "codegen/cpu/cpu.hpp"
#include "codegen/guards/guards.hpp"
#include "codegen/ptx/ptx.hpp"
#include "codegen/spirv/spirv.hpp"

#include <sheath/abi/launch.hpp>

#include <optional>

namespace sheath::codegen {

/// The name by which the host code of a file refers to its `abi::image`.
inline constexpr llvm::StringRef image_symbol = "__sheath_image";

struct targets {
  std::optional<cpu_options> cpu;
  std::optional<ptx_options> cuda;
  std::optional<spirv_options> spirv{};
  guards::options guarding{};
};

/// What the back ends made. It refers to no LLVM context, so it can pass between threads.
struct image {
  std::vector<ir::kernel> kernels{}; ///< without their functions
  std::vector<std::string> stable_names{};
  std::vector<std::string> traits{}; ///< from `ir::traits_of`
  std::vector<guards::kernel_guards> guarded{};
  std::vector<report::finding> warnings{};
  std::vector<cpu_kernel> cpu{}; ///< here, in `cuda` and in `spirv`, the fast variants follow the kernels
  std::string cpu_bitcode{};
  cuda_module cuda{};
  spirv_image spirv{}; ///< its fast variants are those of the CPU
};

/// Runs the back ends side by side.
llvm::Expected<image> build_image(ir::program program, const targets &wanted);

/// Defines the image, and links the CPU's kernels, in the host module of the same file.
llvm::Error embed_image(const image &built, llvm::Module &host);

} // namespace sheath::codegen
