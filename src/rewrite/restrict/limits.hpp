#pragma once

#include "rewrite/optimise/survey.hpp"

namespace sheath::rewrite::restricting {

/// Makes the host test each argument that, outside some range, is certain to overflow a kernel's arithmetic.
void limit_arguments(optimise::survey &program, changes &wanted);

} // namespace sheath::rewrite::restricting
