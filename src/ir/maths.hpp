// The functions of the C library that a kernel may call, and that every back end must therefore provide.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace sheath::ir {

/// Whether `name` is a maths function for `double` (`sin`) or for `float` (`sinf`).
bool is_maths_function(llvm::StringRef name);

/// Whether `name` is a maths function, `printf`, or what `assert` calls.
bool is_library_function(llvm::StringRef name);

} // namespace sheath::ir
