// How far one end of a pipe may go. Only the thread that has the end's kernel may call these.
#pragma once

#include <sheath/abi/pipes.hpp>

#include <algorithm>

namespace sheath::runtime::pipes {

/// The bytes that the other end has handed over.
inline std::uint64_t ready_bytes(const abi::pipe_end &end) {
  // In this order, because a reservation is noted before the position passes it.
  const std::uint64_t position = __atomic_load_n(&end.other->position, __ATOMIC_ACQUIRE);
  const std::uint64_t held = __atomic_load_n(&end.other->held, __ATOMIC_ACQUIRE);
  return std::min(position, held - 1) + end.lead - end.position;
}

/// Lets the kernel's own code use the `ready` bytes, as far as the seam of the ring.
inline void move_limit(abi::pipe_end &end, std::uint64_t ready) {
  while (end.position >= end.seam) {
    end.seam += end.ring_bytes;
    end.origin -= end.ring_bytes;
  }
  end.limit = std::min(end.position + ready, end.seam);
}

} // namespace sheath::runtime::pipes
