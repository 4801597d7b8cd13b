// Fuses launches, and keeps what they hand to each other out of memory. docs/fusion.md has the conditions.
#pragma once

#include "rewrite/optimise/survey.hpp"

namespace sheath::rewrite::fuse {

/// What it cannot prove stays as it is, with a note.
void fuse_launches(optimise::survey &program, changes &wanted);

} // namespace sheath::rewrite::fuse
