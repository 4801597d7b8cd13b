#pragma once

#include <string>

namespace sheath::verify {

/// Of the Z3 that is loaded.
std::string solver_version();

} // namespace sheath::verify
