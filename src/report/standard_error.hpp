#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>

namespace sheath::report {

/// What `work`, and the programs that it runs, print on standard error. None of it is shown, and it needs no disk.
std::string standard_error_of(llvm::function_ref<void()> work);

} // namespace sheath::report
