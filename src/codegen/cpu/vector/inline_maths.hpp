// The commonest `float` functions as plain vector code. A call would make the kernel save all its vector registers.
#pragma once

#include "codegen/cpu/vector/gang.hpp"

namespace sheath::codegen::cpu {

struct inline_result {
  llvm::Value *value;
  llvm::Value *is_right = nullptr; ///< for each lane; null if for all arguments
};

/// Nothing unless `name`, a C function without its `f`, is one of them.
std::optional<inline_result> inline_maths(gang &lanes, llvm::StringRef name, llvm::ArrayRef<llvm::Value *> arguments);

} // namespace sheath::codegen::cpu
