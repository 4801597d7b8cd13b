#pragma once

#include "ir/kernel.hpp"
#include "verify/guards/formulas.hpp"

namespace sheath::verify {

/// The descriptor of a pointer parameter, with the extent that it comes with and as yet no reach.
abi::guarded_pointer describe_pointer(const ir::kernel &kernel, unsigned parameter, formula_list &formulas);

} // namespace sheath::verify
