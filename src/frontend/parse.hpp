// Source files as syntax trees.
#pragma once

#include "frontend/invocation.hpp"

#include <clang/Frontend/ASTUnit.h>

namespace sheath::frontend {

/// Parses a file, keeping a record of its includes and macro uses. Any error is a failure with Clang's messages.
llvm::Expected<std::unique_ptr<clang::ASTUnit>> parse(const source &input, const overlay &in_memory = {},
                                                      side pass = side::host);

/// The same for the host's side, but a missing include of the C++ library may go unnoticed.
llvm::Expected<std::unique_ptr<clang::ASTUnit>> parse_quickly(const source &input, const overlay &in_memory);

} // namespace sheath::frontend
