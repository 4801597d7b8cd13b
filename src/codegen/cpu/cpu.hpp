// The CPU back end: kernels become functions that run whole work-groups.
#pragma once

#include "ir/kernel.hpp"

#include <sheath/abi/launch.hpp>

#include <llvm/Support/Error.h>
#include <llvm/TargetParser/Triple.h>

#include <array>

namespace sheath::codegen {

struct cpu_options {
  llvm::Triple triple;
  unsigned optimisation; ///< 0 to 3
  bool debug_info;
};

struct cpu_kernel {
  std::array<std::string, abi::cpu_level_count>
      symbols; ///< of an `abi::cpu_entry` for each level; levels may share one, and a fast variant has no baseline
  std::uint32_t scratch_per_item;
};

/// Turns `program.module` into an optimised module for the host that defines the entries of all kernels, and returns
/// them in the order of `program.kernels`. The kernels' own functions are gone afterwards.
llvm::Expected<std::vector<cpu_kernel>> build_for_cpu(ir::program &program, const cpu_options &options);

} // namespace sheath::codegen
