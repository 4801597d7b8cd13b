// The NVIDIA back end: kernels become PTX, and machine code for chosen architectures.
#pragma once

#include "ir/kernel.hpp"

namespace sheath::codegen {

struct ptx_options {
  unsigned oldest_architecture;                ///< what the PTX is written for: 75 for compute_75
  std::vector<unsigned> machine_architectures; ///< none older than that
  unsigned optimisation;                       ///< 0 to 3
  std::string libdevice;
  std::string ptxas;
};

struct cuda_code {
  unsigned architecture;
  bool is_ptx;
  std::string bytes;
};

struct cuda_kernel {
  std::string symbol{};
  bool prints = false;
};

struct cuda_module {
  std::vector<cuda_kernel> kernels; ///< in the order of the program's kernels
  std::vector<cuda_code> codes;
};

/// Whether the back end can write code for sm_`architecture`.
bool is_known_architecture(unsigned architecture);

/// Uses up `program.module`.
llvm::Expected<cuda_module> build_for_cuda(ir::program &program, const ptx_options &options);

} // namespace sheath::codegen
