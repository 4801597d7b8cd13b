// Whether a true bound on an access is also likely to be the least one. A wrong answer costs only time.
#pragma once

#include "verify/trace/trace.hpp"

namespace sheath::verify {

enum class doubt {
  none,
  arithmetic, ///< the bounds cannot follow the index, or a test on it such as `id - id % 32 < n`
  memory,     ///< the index comes from memory, or a value from memory limits it
};

doubt doubt_about(const access &made);

} // namespace sheath::verify
