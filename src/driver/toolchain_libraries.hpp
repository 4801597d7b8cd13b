// Keeps the toolchain out of the programs that it links.
#pragma once

#include <clang/Driver/Job.h>

namespace sheath::driver {

/// conda-forge's Clang gives a program a search path into its own folder, and a private copy of the C++ library. This
/// undoes both, so that it uses the machine's C and C++ libraries. A link that names a shared library of that folder,
/// such as OpenMP's, needs the path, and stays as it is.
void detach_from_toolchain(clang::driver::Command &link);

} // namespace sheath::driver
