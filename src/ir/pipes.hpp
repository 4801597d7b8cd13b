// The calls through which kernels use pipes. <sheath/abi/pipes.hpp> declares and explains them.
#pragma once

#include "ir/calls.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace sheath::ir {

/// The name of the pipe built-in that `value` calls, without its prefix; empty if it calls none.
inline llvm::StringRef pipe_operation(const llvm::Value &value) {
  llvm::StringRef name = callee_name(value);
  return name.consume_front("__sheath_pipe_") ? name : "";
}

inline bool uses_pipes(const llvm::Function &kernel) {
  return llvm::any_of(llvm::instructions(kernel), [](const auto &each) { return !pipe_operation(each).empty(); });
}

} // namespace sheath::ir
