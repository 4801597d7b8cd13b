// Call graphs made of diamonds, which inlining would copy once for each of their exponentially many paths.
#pragma once

#include <llvm/IR/Function.h>

namespace sheath::ir {

/// How many times inlining would copy the large function that it copies most often.
double most_copies(llvm::Function &kernel);

/// If a kernel's calls multiply level after level, gives it one copy of each large function, which the calls jump to
/// and which jumps back. It is for Clang's output, and not for proofs: two barriers may become one.
void share_repeated_calls(llvm::Function &kernel);

} // namespace sheath::ir
