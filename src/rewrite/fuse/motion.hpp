// Whether launches may change places with the statement beside them.
#pragma once

#include "rewrite/fuse/block.hpp"

namespace sheath::rewrite::fuse {

enum class direction { earlier, later };

/// Why `moved` must stay on its side of what `crossed` is to hold.
obstacle dependence(knowledge &known, const run &moved, direction towards, const slot &crossed);

} // namespace sheath::rewrite::fuse
