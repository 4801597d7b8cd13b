#pragma once

#include "core/support.hpp"

#include <span>

namespace sheath::runtime {

/// Whether a launch has all that its kernel's variant for separate buffers relies on.
bool suits_separate_variant(const command &launch);

} // namespace sheath::runtime
