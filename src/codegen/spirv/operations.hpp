// What SPIR-V has for each instruction and built-in of a plain function.
#pragma once

#include "codegen/spirv/words.hpp"

#include <llvm/IR/Instruction.h>

namespace sheath::codegen::spirv {

/// With `op::extended` the number is that in OpenCL's set. A call that becomes `op::extract` reads the built-in
/// variable with that number.
struct operation {
  op code = op::none;
  word number = 0;
};

operation operation_for(const llvm::Instruction &instruction);

} // namespace sheath::codegen::spirv
