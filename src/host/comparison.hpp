// A condition that puts two numbers in order, such as the test of a loop.
#pragma once

#include "host/term.hpp"

namespace sheath::host {

struct comparison {
  const term *low = nullptr, *high = nullptr;
  bool is_strict = true; ///< `low < high`; otherwise `low <= high`
};

std::optional<comparison> as_comparison(const term *condition);

/// Whether one side of a comparison is `symbol`, but for a conversion.
bool is_plainly(const term *side, const term &symbol);

bool mentions_symbol(const term *number, const term &symbol);

} // namespace sheath::host
