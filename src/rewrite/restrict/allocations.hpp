// Recognises calls that allocate unified shared memory.
#pragma once

#include "rewrite/restrict/pointers.hpp"

namespace sheath::rewrite::restricting {

/// "device", "host", "shared" or "pitched" if `call` is `SPACE::malloc_...`, and otherwise nothing.
llvm::StringRef allocation_kind(const clang::CallExpr &call, llvm::StringRef space);

/// Describes a call that gives a pointer to `pointee` its memory. `whole` is the call with any casts around it.
/// There is no description if a macro holds part of it, or if it has more arguments than a buffer's allocation takes.
std::optional<allocation> describe_allocation(const clang::CallExpr &call, const clang::Expr &whole,
                                              clang::QualType pointee, const clang::ASTContext &context);

} // namespace sheath::rewrite::restricting
