// The built-in functions of OpenCL C as those of the kernel IR. Each family gives null for a call that is not its own.
#pragma once

#include "frontend/lowering.hpp"

namespace sheath::frontend::opencl {

/// Lowers a function into which everything has been inlined.
void lower(llvm::Function &function);

llvm::Value *lower_work_item(call_site &site);
llvm::Value *lower_arithmetic(call_site &site);
llvm::Value *lower_memory(call_site &site);
llvm::Value *lower_atomic(call_site &site);

/// The mangled type of the callee's first parameter, or of what that points to, without qualifiers.
llvm::StringRef first_type(const call_site &site);

/// Whether that type, or its element, is a signed integer.
bool is_signed(const call_site &site);

} // namespace sheath::frontend::opencl
