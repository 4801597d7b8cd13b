// The contracts of a file that are not a kernel's.
#pragma once

#include "ir/kernel.hpp"

namespace sheath::verify::contract {

/// Proves each helper's contract for any caller, and reports the contracts that nothing checks. A kernel's proof does
/// not rest on this: it proves a helper's postconditions again at each call, with the aliasing that there is.
std::vector<report::finding> check_other_contracts(const llvm::Module &module);

} // namespace sheath::verify::contract
