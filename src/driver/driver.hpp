// sheath++: Clang's driver plans the jobs, and we run those that compile C++.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace sheath::driver {

/// Does what a command line asks, prints any errors, and returns the exit status. `arguments` follow the program's name.
int run(llvm::ArrayRef<const char *> arguments);

} // namespace sheath::driver
