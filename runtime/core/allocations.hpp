// The table of the memory whose bounds the runtime knows: its own allocations, freed ones too, and pinned ranges.
#pragma once

#include "core/support.hpp"

#include <atomic>

namespace sheath::runtime {

/// Every device leaves this much after each allocation. A pointer into its first half belongs to that allocation, and
/// one into its second half to none, so a pointer just outside one allocation is never taken for a pointer into another.
inline constexpr std::size_t allocation_gap = 256;

enum class extent_kind : std::uint8_t { usm, pinned };

struct extent {
  std::uintptr_t start;
  std::size_t bytes;
  extent_kind kind;
  bool is_freed;
  source_place freed_at;
};

/// Finds what a pointer leads into, or just past. Pinned ranges that touch count as one. It allocates nothing, and takes
/// no lock if this thread asked about the same pointer since `allocations_version` last changed.
bool find_extent(const void *pointer, extent &found);

/// The start of the first allocation above a pointer, or `UINTPTR_MAX`.
std::uintptr_t next_allocation(const void *pointer);

/// Changes whenever an answer of those two may.
extern std::atomic<std::uint64_t> allocations_version;

/// An entry of the table. It stays at one address from `add_block` to `release_block`.
struct block {
  allocation visible{};
  void *whole = nullptr; ///< what `device::release` takes
  bool is_freed = false;
  source_place freed_at{};

  // For the lists of freed blocks.
  std::uint64_t last_user = 0; ///< the serial of the last task that may use it
  std::size_t weight = 0;      ///< what it counts for while it is held back
  block *next = nullptr;
};

void add_block(const allocation &visible, void *whole);
/// Fails unless a live allocation begins at `start`.
status mark_freed(const void *start, source_place where, block *&freed);
/// Gives a freed block back to its device. If that fails, it stays in the table.
status release_block(block &freed);

void add_pinned(const void *start, std::size_t bytes);
void remove_pinned(const void *start, std::size_t bytes);

} // namespace sheath::runtime
