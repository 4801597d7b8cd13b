// The CUDA kernels that a file launches, or takes the address of, but does not define.
#pragma once

#include "frontend/source.hpp"

namespace sheath::host {

/// Each use, with the kernel's qualified name as its message. `is_kept` takes the syntax through the cache.
llvm::Expected<std::vector<report::related_place>> foreign_kernels(const frontend::source &input, bool is_kept);

} // namespace sheath::host
