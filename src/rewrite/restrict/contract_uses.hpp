// The variables and fields that contracts name. Clang does not see those, so they are found by their scopes.
#pragma once

#include "rewrite/restrict/steps.hpp"

namespace sheath::rewrite::restricting {

/// For each use of one of these names in a contract, the names of the declarations that it may mean.
std::map<span, std::vector<span>> uses_in_contracts(const parsed_program &parsed, const std::set<std::string> &names);

} // namespace sheath::rewrite::restricting
