// What LLVM's back end gets wrong in OpenCL C.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace sheath::codegen::spirv {

/// Replaces the calls of built-ins for which it would write invalid or wrong instructions.
void mend_calls(llvm::Function &kernel);

/// For what it has written. Fails if that has generic pointers, or a call that no driver could link.
llvm::Expected<std::string> mend_words(llvm::StringRef code);

} // namespace sheath::codegen::spirv
