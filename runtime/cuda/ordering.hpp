// Which commands of a batch must wait for which. Those that share no memory may run side by side.
#pragma once

#include "core/heap.hpp"
#include "cuda/device.hpp"

namespace sheath::runtime::cuda {

/// Addresses that a command may read or write.
struct touch {
  std::uintptr_t begin;
  std::uintptr_t end;
  bool writes;

  bool operator==(const touch &) const = default;
};

using footprint = stored_vector<touch>;

/// Replaces `found` by all that a command may touch. Where the compiler could not tell, that is everything.
void find_footprint(const command &work, footprint &found);

/// For each command, the earlier ones that it must directly follow.
stored_vector<stored_vector<std::size_t>> order_of(const stored_vector<footprint> &commands);

} // namespace sheath::runtime::cuda
