// Linear consequences of non-linear terms.
#pragma once

#include "verify/term/term.hpp"

namespace sheath::verify {

/// Conditions that are always true: what each division in `condition` means, and how its products and masks are
/// ordered. With them, linear arithmetic shows that `y * w + x` is one to one while `x < w`.
std::vector<term> lemmas_for(term condition);

} // namespace sheath::verify
