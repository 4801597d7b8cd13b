// The kernels of CUDA and OpenCL C, which are functions of their own.
#pragma once

#include "frontend/device_unit.hpp"
#include "ir/kernel.hpp"

namespace sheath::frontend {

/// The user's kernels, in the order of their places. Those that a library in a system header brings are left out.
std::vector<ir::kernel> find_entry_points(const device_unit &unit);

/// The user's kernel templates that have no instance. They have no function.
std::vector<ir::kernel> uninstantiated_kernels(const clang::ASTContext &syntax);

} // namespace sheath::frontend
