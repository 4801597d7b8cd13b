// Builds the programs of a back-to-back test.
#pragma once

#include "rewrite/tree.hpp"

namespace sheath::harden {

/// The version that an NVIDIA tool prints, such as `12.9.86`, or "unknown".
std::string cuda_tool_version(const std::string &path);

/// Writes `program` to `folder` and builds it there with `compiler`, which is nvcc for CUDA and else sheath++. It gives
/// the executable's path. A failure has the rule `test.build`, and what the compiler printed.
llvm::Expected<std::string> build(const rewrite::tree &program, const std::string &compiler, const std::string &folder);

bool has_cuda(const rewrite::tree &program);

} // namespace sheath::harden
