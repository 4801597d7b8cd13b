// A clause inside a kernel may read only what the work-item itself could read there without a race. Otherwise its truth
// would depend on the schedule.
#pragma once

#include "verify/contract/history.hpp"

namespace sheath::verify::contract {

/// The kernel's barriers must be uniform.
std::vector<report::finding> find_unstable_clauses(logic &with, const history &past, const ir::kernel &marked);

} // namespace sheath::verify::contract
