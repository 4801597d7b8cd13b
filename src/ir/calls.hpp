#pragma once

#include <llvm/IR/InstrTypes.h>

namespace sheath::ir {

/// The symbol that `value` calls; empty if it is no call.
inline llvm::StringRef callee_name(const llvm::Value &value) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&value);
  return call != nullptr ? call->getCalledOperand()->getName() : "";
}

} // namespace sheath::ir
