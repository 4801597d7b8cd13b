// Sub-group collectives in which only some lanes take part, as CUDA's `_sync` functions allow.
// `mask` has a bit for each lane that makes the call. Bits of lanes that have returned or do not exist are ignored.
#pragma once

#include <sycl/detail/exchange.hpp>

namespace sheath::masked {

/// The value of lane `source % 32`. It is unspecified if that lane does not take part.
template <class T>
T shuffle(unsigned mask, const T &value, unsigned source) {
  return sycl::detail::shuffle(mask, value, source);
}

/// A bit for each lane of the mask in which `holds` is true.
inline unsigned ballot(unsigned mask, bool holds) { return __sheath_ballot(mask, holds); }

/// Waits for the lanes of the mask, and orders their memory accesses.
inline void barrier(unsigned mask) { __sheath_sub_group_barrier(mask); }

} // namespace sheath::masked
