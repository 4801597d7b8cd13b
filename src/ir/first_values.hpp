#pragma once

namespace llvm {
class Function;
}

namespace sheath::ir {

/// Starts each small variable of Clang's output with an arbitrary value. Otherwise promotion would take a variable that
/// is set on some paths only to have that value on all, and a proof would rest on it.
void give_first_values(llvm::Function &function);

} // namespace sheath::ir
