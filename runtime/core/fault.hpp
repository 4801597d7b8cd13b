#pragma once

namespace sheath::runtime {

/// Whether the fault handler has been called. The program's end must then wait for nothing.
bool has_faulted();

} // namespace sheath::runtime
