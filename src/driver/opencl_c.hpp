// sheath++ for files of OpenCL C, whose output is SPIR-V.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace sheath::driver {

/// Whether one of the inputs among Clang's options is OpenCL C.
bool names_opencl_c(llvm::ArrayRef<const char *> arguments);

/// Writes `NAME.spv` for each input, or with `-o` one module for all. False if Clang has printed errors.
llvm::Expected<bool> compile_opencl_c(llvm::ArrayRef<const char *> arguments);

} // namespace sheath::driver
