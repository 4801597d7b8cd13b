#pragma once

#include <string>

namespace sheath::verify {

/// Of the Z3 that is loaded.
std::string solver_version();

/// For `--version`: Sheath's, LLVM's and Z3's.
std::string versions();

} // namespace sheath::verify
