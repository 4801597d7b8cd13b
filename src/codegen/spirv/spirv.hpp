// The OpenCL back end: kernels become SPIR-V 1.4 without generic pointers.
#pragma once

#include "codegen/guards/guards.hpp"

namespace sheath::codegen {

struct spirv_options {
  std::string library; ///< the bitcode of runtime/opencl_kernels
  bool is_required;    ///< whether a kernel that cannot be built is an error now, and not only at its launch
};

/// As `abi::spirv_entry`.
struct spirv_entry {
  std::string symbol{};
  std::size_t module = 0;
  std::uint32_t local_bytes = 0, local_bytes_per_item = 0, max_items = abi::max_group_size;
  bool has_rounds = false;
};

/// A kernel or its fast variant.
struct spirv_variant {
  llvm::SmallVector<spirv_entry, 2> entries{}; ///< the second is the serial one
  std::string refusal{};                       ///< if there is one, the entries must not be used
};

/// The tables and strings of all kernels, as `abi::spirv_module` has them.
struct spirv_constants {
  std::string bytes{};
  std::vector<std::uint64_t> relocations{};
};

struct spirv_image {
  std::vector<spirv_variant> kernels{}; ///< in the order of the program's kernels
  std::vector<std::string> modules{};
  spirv_constants constants{};
};

/// Takes a program whose guards have been lowered as for the CPU, and uses up its module.
llvm::Expected<spirv_image> build_for_spirv(ir::program &program, llvm::ArrayRef<guards::kernel_guards> guarded,
                                            const spirv_options &options);

} // namespace sheath::codegen
