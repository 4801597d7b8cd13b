// Builds the kernels that call into other files, once the linker has shown which objects the program has.
#pragma once

#include "driver/options.hpp"

#include <clang/Driver/Compilation.h>
#include <clang/Driver/Job.h>

namespace sheath::driver {

/// Looks at what the job `link` wrote. If any kernels in it are still to be built, builds them, adds them to the job's
/// inputs and returns true: the job must then run again.
llvm::Expected<bool> add_linked_kernels(clang::driver::Compilation &compilation, clang::driver::Command &link,
                                        const target_choice &chosen);

} // namespace sheath::driver
