// The passes that make restricted SYCL fast. docs/optimisations.md says what each needs to know.
#pragma once

#include "rewrite/pass.hpp"

namespace sheath::rewrite::optimise {

/// Takes allocation out of repeated code, and leaves every command and every wait in its place.
/// With `seals`, this and the next end by placing `sheath::seal()`.
std::vector<pass> hoisting_passes(bool seals);

std::vector<pass> all_passes(bool seals);

} // namespace sheath::rewrite::optimise
