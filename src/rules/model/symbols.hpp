// The address that CUDA's host code gets from the name of a device variable, which is not where that variable is.
#pragma once

#include "rules/subject.hpp"

namespace sheath::rules {

/// Adds a finding if `address`, which `command` is given as `written`, is such an address.
void check_symbol_address(const subject &program, const step &command, const host::pointer &address,
                          const clang::Expr *written, findings &out);

} // namespace sheath::rules
