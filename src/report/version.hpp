#pragma once

#include <string>

namespace sheath::report {

/// Sheath's, such as `0.1.0`.
std::string version();

} // namespace sheath::report
