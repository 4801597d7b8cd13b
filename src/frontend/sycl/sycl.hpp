// The SYCL front end. Clang outlines each kernel as a function of one closure.
#pragma once

#include "frontend/device_unit.hpp"
#include "ir/kernel.hpp"

namespace sheath::frontend {

/// The entry points that the file instantiates, in the order in which Clang emitted them.
std::vector<const clang::SYCLKernelInfo *> sycl_entry_points(const device_unit &unit);

/// A kernel's name for people. `name_type` is the first template argument of its entry point.
std::string sycl_kernel_name(clang::QualType name_type, const clang::ASTContext &syntax);

/// Gives each kernel a function with its closure unpacked, named by `__builtin_sycl_unique_stable_name`.
llvm::Expected<std::vector<ir::kernel>> find_sycl_kernels(const device_unit &unit);

/// Fails with each place where a kernel has what SYCL forbids, which Clang does not check.
llvm::Error check_sycl_restrictions(const device_unit &unit);

} // namespace sheath::frontend
