#pragma once

#include "ir/passes.hpp"

namespace sheath::ir {

/// Brings variables into SSA form, but for any that is accessed past its end: LLVM would delete such an access.
void promote_variables(llvm::Function &function, pass_runner &passes);

} // namespace sheath::ir
