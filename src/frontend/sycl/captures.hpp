#pragma once

#include "frontend/device_unit.hpp"

namespace sheath::frontend {

/// A closure is taken apart, so a debugger finds nothing behind its `this`. This makes each capture of the user's
/// lambdas, and each member of a function object, a variable of its call operator as well.
void show_captures(const device_unit &unit);

} // namespace sheath::frontend
