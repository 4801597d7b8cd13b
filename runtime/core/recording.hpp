// How submitting and waiting meet a recorded sequence.
#pragma once

#include "core/task.hpp"

namespace sheath::runtime {

/// The serial in the event of a command that was held back.
inline constexpr std::uint64_t recorded_serial = UINT64_MAX;

/// Holds a command back, if this thread is recording for the queue and the command can be part of a batch.
bool record(queue &to, const command &work);

} // namespace sheath::runtime
