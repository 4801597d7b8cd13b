// Whether preconditions can be met. Anything follows from those that cannot, so a proof needs a launch that meets them.
#pragma once

#include "verify/contract/logic.hpp"

namespace sheath::verify::contract {

struct satisfiability {
  answer is = answer::possible;
  std::size_t culprit = 0; ///< unless it is possible, the condition that was last seen to fail
};

/// Each condition is about every work-item, and about memory at the start. The world must not have learned them.
satisfiability find_launch(logic &with, llvm::ArrayRef<term> conditions);

} // namespace sheath::verify::contract
