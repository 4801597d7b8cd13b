// Whole-function vectorisation: neighbouring work-items become the lanes of vectors.
#pragma once

#include "codegen/cpu/entry.hpp"
#include "ir/passes.hpp"

namespace sheath::codegen::cpu {

struct vectorised {
  unsigned useful_multiple; ///< of the width: 1, 2 or 4. More lanes hide the latency of a loop's recurrence
};

/// Makes a work-item's function run a gang of `how.width`. If that could change a result, would not pay, or is too large, it returns
/// nothing, and the function is of no further use.
std::optional<vectorised> vectorise(llvm::Function &item, const variant &how, ir::pass_runner &passes);

} // namespace sheath::codegen::cpu
