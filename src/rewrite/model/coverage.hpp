// The proof that an array's first contents are never seen.
#pragma once

#include "rewrite/model/syntax.hpp"

#include <set>

namespace sheath::rewrite::model {

/// The call of `zeros` or its kin whose result a statement gives to a variable, through `coder.nullcopy` or not.
const expression *constructor_in(const statement &code, const function &own, const program &all);

/// Of those calls, the ones whose every element is written on every path, before anything can read it.
std::set<const expression *> overwritten_arrays(const function &own, const program &all);

} // namespace sheath::rewrite::model
