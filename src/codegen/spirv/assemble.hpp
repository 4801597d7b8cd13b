// Running LLVM's SPIR-V back end. It is a process of its own, because it crashes on some of what it does not expect.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace sheath::codegen::spirv {

/// Gives a module the target for which `assemble` writes.
void retarget(llvm::Module &module);

/// The words of a SPIR-V 1.4 module that needs no generic pointers. With `SHEATH_KEEP_SPIRV`, a copy goes into that
/// folder, and so does the input if the back end fails.
llvm::Expected<std::string> assemble(const llvm::Module &module, const std::string &llc);

} // namespace sheath::codegen::spirv
