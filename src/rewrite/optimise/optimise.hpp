// The passes that make restricted SYCL fast. docs/optimisations.md says what each needs to know.
#pragma once

#include "rewrite/pass.hpp"

namespace sheath::rewrite::optimise {

/// Takes allocation out of repeated code, and leaves every command and every wait in its place.
std::vector<pass> hoisting_passes();

std::vector<pass> all_passes();

} // namespace sheath::rewrite::optimise
