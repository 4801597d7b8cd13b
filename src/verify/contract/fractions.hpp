// Whether some permissions to a region suffice for others, added up over work-items and over `\forall*`.
#pragma once

#include "verify/contract/writers.hpp"

namespace sheath::verify::contract {

/// Whose copies of a permission are added up.
enum class crowd { own, group, launch };

struct portion : share {
  crowd among = crowd::own;
};

using portions = std::vector<portion>;

/// How a portion may be more than there is.
struct shortfall {
  std::size_t index = 0; ///< of the portion
  term offset{};
  std::optional<valuation> values{}; ///< only if they are sure to show it
};

/// A question at one place of a history. It is asked of each element that one of `wanted` covers.
struct balance {
  place at{};
  portions wanted{};
  portions spent{};               ///< these count as `wanted` does, but are known to be covered
  std::optional<portions> held{}; ///< without them, a whole permission to each element of the region
};

/// Nothing if it is proved that what is held suffices.
std::optional<shortfall> find_shortfall(writers &memory, const balance &asked);

} // namespace sheath::verify::contract
