#include "codegen/cpu/cpu.hpp"

llvm::Expected<std::vector<sheath::codegen::cpu_kernel>> sheath::codegen::build_for_cpu(ir::program &,
                                                                                        const cpu_options &) {
  return report::refusal("usage", "this version has no CPU back end; use --targets=sm_90");
}
