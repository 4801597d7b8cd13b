// An accessor or a USMBuffer may stand for less than the memory that it points into.
#pragma once

#include "verify/launch.hpp"

namespace sheath::host {
struct kernel_launch;
}

namespace sheath::ir {
struct kernel;
}

namespace sheath::verify {

/// The same launch, with each such pointer in an object of its own extent; nothing if there is none. This one shows
/// overruns, and `facts` what overlaps, so a proof needs both.
std::optional<launch> within_extents(const launch &facts, const host::kernel_launch &given, const ir::kernel &kernel);

} // namespace sheath::verify
