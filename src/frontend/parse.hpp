// Source files as syntax trees.
#pragma once

#include "frontend/invocation.hpp"

#include <clang/Frontend/ASTUnit.h>

namespace sheath::frontend {

/// Parses a file, keeping a record of its includes and macro uses. Any error is a failure with Clang's messages.
llvm::Expected<std::unique_ptr<clang::ASTUnit>> parse(const source &input, const overlay &in_memory = {},
                                                      side pass = side::host);

} // namespace sheath::frontend
