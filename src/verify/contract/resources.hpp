// The permissions that contracts give, followed through a history. Those to a region that no clause names are
// inferred, and the proof that there is no race is all that they need.
#pragma once

#include "verify/check/inquiry.hpp"
#include "verify/contract/writers.hpp"

namespace sheath::verify::contract {

/// At most one finding for each region.
std::vector<report::finding> check_resources(writers &memory, const subject &on, const ir::kernel &marked);

} // namespace sheath::verify::contract
