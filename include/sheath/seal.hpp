// The end of a program's start-up.
#pragma once

namespace sheath {

/// Prepares all that the runtime would otherwise make at first use, for the devices that have had a queue. From then
/// on it allocates nothing and starts no thread, and an attempt goes to the fault handler. Freeing is still allowed.
/// No other thread may submit or allocate during the call. A second call does nothing.
void seal() noexcept;

} // namespace sheath
