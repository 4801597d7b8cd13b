// Suggestions for a misspelt name.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace sheath::report {

/// The one of `known`, which is not empty, that is most like `word`.
llvm::StringRef nearest(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> known);

} // namespace sheath::report
