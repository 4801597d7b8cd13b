// Running LLVM's SPIR-V back end, which knows the built-ins of OpenCL C. It is a process
// of its own, because it crashes on some of what it does not expect.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace sheath::codegen::spirv {

/// Writes a file into the folder that `SHEATH_KEEP_SPIRV` names, if it is set.
void keep_copy(llvm::StringRef bytes, llvm::StringRef extension);

/// Gives a module the target for which `assemble` writes.
void retarget(llvm::Module &module);

/// The words of a SPIR-V 1.4 module that needs no generic pointers. A copy is kept, or else one of the input.
llvm::Expected<std::string> assemble(const llvm::Module &module, const std::string &llc);

} // namespace sheath::codegen::spirv
