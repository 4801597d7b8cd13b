// The evidence as one HTML page, which has no script and loads nothing.
#pragma once

#include "harden/evidence/evidence.hpp"

namespace sheath::harden {

std::string page_of(const evidence &shown);

} // namespace sheath::harden
