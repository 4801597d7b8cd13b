#pragma once

#include "frontend/device_unit.hpp"
#include "ir/kernel.hpp"

namespace sheath::frontend {

/// Whether a function is of the header that rewritten code carries with it, which is on no system path.
bool is_portable(const llvm::Function &function);

/// Keeps the functions that the user wrote from being inlined, under their names. The body of a SYCL kernel is left to
/// become part of that kernel.
void keep_users_functions(const device_unit &unit, llvm::ArrayRef<ir::kernel> kernels);

} // namespace sheath::frontend
