// The checks that kernels make as they run.
#pragma once

#include "core/device.hpp"

namespace sheath::runtime::guards {

/// The most bytes that a launch's payload can have once it is guarded.
inline constexpr std::size_t max_guarded_payload = max_payload + abi::max_guard_bytes;

/// Makes all that the checks of a device's kernels need. It is called whenever a queue is opened.
status prepare(device &on);

/// A launch, with its variant chosen and the bounds of its pointers appended to its closure. It allocates nothing.
class guarded_launch {
public:
  /// The kernel must have `abi::guards`.
  guarded_launch(const device &on, const command &launch);
  guarded_launch(const guarded_launch &) = delete;

  command work;

private:
  alignas(payload_alignment) unsigned char payload_[max_guarded_payload];
};

/// Fails if the launch breaks one of its kernel's `abi::requirements`.
status check_requirements(const command &launch);

/// Fails, once, if a kernel of the device has failed a check. Every wait calls it last.
status take_failure(device &on);

/// Where a failed check of a CPU kernel goes on. It is null outside such a kernel.
struct escape;
extern thread_local constinit escape *current_escape;

/// Gives up this thread's groups if another thread has failed a check of their kernel, and so may never do what they
/// wait for.
void leave_if_abandoned();

} // namespace sheath::runtime::guards
