// The passes that make restricted SYCL fast. docs/optimisations.md says what each needs to know.
#pragma once

#include "rewrite/pass.hpp"

namespace sheath::rewrite::optimise {

/// Takes allocation out of repeated code, and leaves every command and every wait in its place.
std::vector<pass> hoisting_only();

/// Hoists allocation, uploads constants once, and removes dead commands and needless waits.
std::vector<pass> before_fusion();

/// Lets buffers share storage, and records runs of commands.
std::vector<pass> after_fusion();

} // namespace sheath::rewrite::optimise
