#pragma once

namespace sheath::runtime {

/// For `atexit`. Commands that nobody waited for still run before the program ends, and their failures are faults.
void drain_at_exit();

} // namespace sheath::runtime
