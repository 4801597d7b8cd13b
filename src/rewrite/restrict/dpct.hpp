// SYCLomatic's output without its helper library.
#pragma once

#include "rewrite/pass.hpp"

namespace sheath::rewrite::restricting {

/// A pass that replaces each use of `dpct`, or refuses it. It works on tokens, so it needs none of that library's headers.
llvm::Expected<changes> remove_dpct(const tree &program);

} // namespace sheath::rewrite::restricting
