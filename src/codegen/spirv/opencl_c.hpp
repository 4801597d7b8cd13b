// OpenCL C to SPIR-V without generic pointers, for an ordinary OpenCL host program. Kernels keep their names and their
// parameters, and built-ins stay the driver's, so there are no guards.
#pragma once

#include "ir/kernel.hpp"

namespace sheath::codegen {

/// Takes what Clang has made for the `spirv64` target, with lines and not optimised, and uses it up.
llvm::Expected<std::string> build_opencl_c(ir::program &program, const std::string &llc);

} // namespace sheath::codegen
