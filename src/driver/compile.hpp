#pragma once

#include "driver/options.hpp"

namespace sheath::driver {

/// Runs one `clang -cc1` job in this process, and with it the device pass, if the file is SYCL. Returns the status.
/// `arguments` follow `-cc1`.
int compile(llvm::ArrayRef<const char *> arguments, const target_choice &targets);

} // namespace sheath::driver
