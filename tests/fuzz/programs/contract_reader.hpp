#pragma once

#include <llvm/Support/Error.h>

/// Gives the program `base.cu` other contracts, and translates them. Clang reads it only once, and never sees the result.
/// `records` are parted by form feeds. Each is an offset in the program, and the comment to put at the next gap.
llvm::Error read_contracts(llvm::StringRef records);
