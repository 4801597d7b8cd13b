// C files that use no GPU. They stay C, since some of their expressions would mean something else in C++.
#pragma once

#include "rewrite/tree.hpp"

namespace sheath::rewrite {

/// Gives each such source the flag that makes it foreign code, which is copied and never parsed.
void mark_plain_c(tree &program);

/// The same for a command that rewrites nothing.
llvm::Expected<std::vector<frontend::source>>
with_plain_c_marked(llvm::Expected<std::vector<frontend::source>> sources);

/// Refuses if one of them would now include the portable header.
llvm::Error check_plain_c(const tree &program);

} // namespace sheath::rewrite
