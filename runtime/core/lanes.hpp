// An out-of-order queue of a GPU has further streams, so that independent commands overlap. Each such lane is a queue
// of its own, which owns the events of its commands.
#pragma once

#include "core/task.hpp"

namespace sheath::runtime {

/// The queue itself or one of its lanes, for a command that can go straight to a stream.
queue &choose_lane(queue &of, const dependencies &after);

/// The lanes that a queue has had so far, without itself.
std::span<queue *const> lanes_of(const queue &of);

} // namespace sheath::runtime
