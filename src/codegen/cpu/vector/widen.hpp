#pragma once

#include "codegen/cpu/vector/records.hpp"

namespace sheath::codegen::cpu {

/// Replaces the body of a work-item's function with one that runs a gang. Its id along axis 0 is then the first lane's.
/// The new body keeps masks and phis in variables on the stack.
void widen_function(llvm::Function &item, const variant &how, const schedule &order, const shapes &known,
                    llvm::ArrayRef<record> records);

} // namespace sheath::codegen::cpu
