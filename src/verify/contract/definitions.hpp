// Recursive pure functions. One is unfolded only once it is proved to end.
#pragma once

#include "verify/contract/logic.hpp"

namespace sheath::verify::contract {

/// Adds those that a kernel calls to `with`. Returns a finding for each that cannot be used, or whose own contract is
/// not proved.
std::vector<report::finding> define_functions(logic &with, const ir::kernel &marked);

} // namespace sheath::verify::contract
