// Freed memory on its way back to its device. It waits for the commands that may use it, and for a while longer, so
// that a stale pointer leads to it and not into a new allocation.
#pragma once

#include "core/allocations.hpp"

namespace sheath::runtime {

/// Takes a block that has just been freed. Without `holds_back`, it goes as soon as its commands have finished.
void retire(block &freed, bool holds_back);

/// Before an allocation: lets the oldest block of its size go if many are held, so that a loop stays in the cache.
void offer_for_reuse(std::size_t bytes);

/// Gives back the oldest blocks whose time has come.
status release_retired();

/// Gives back all that no command may use, for when memory is short. Says whether there was any.
bool release_held_memory();

} // namespace sheath::runtime
