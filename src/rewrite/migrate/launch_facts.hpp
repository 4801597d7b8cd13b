// What a launch passes, and whether its kernel can have a name.
#pragma once

#include "rewrite/migrate/clang_queries.hpp"

namespace sheath::rewrite::migrate {

/// Describes a launch of `kernel` inside the functions `enclosing`, of which the last is the innermost.
launch describe_launch(const clang::CUDAKernelCallExpr &launched, const clang::FunctionDecl &kernel,
                       llvm::ArrayRef<const clang::FunctionDecl *> enclosing);

/// Keeps what is true of both uses of a launch's text.
void merge_launch(launch &known, const launch &another);

} // namespace sheath::rewrite::migrate
