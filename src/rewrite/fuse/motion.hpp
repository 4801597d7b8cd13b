// Whether launches may change places with the statement beside them.
#pragma once

#include "rewrite/fuse/block.hpp"

namespace sheath::rewrite::fuse {

enum class direction { earlier, later };

/// Whether the host works out an argument of the launch from bytes that some command writes. That must follow its wait.
bool takes_results(knowledge &known, const launch &taker);

/// Why `moved` must stay on its side of what `crossed` is to hold.
obstacle dependence(knowledge &known, const run &moved, direction towards, const slot &crossed);

} // namespace sheath::rewrite::fuse
