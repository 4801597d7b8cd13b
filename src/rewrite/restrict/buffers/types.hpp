// The types of buffers and accessors, and what is written in their place.
#pragma once

#include "rewrite/restrict/buffers/survey.hpp"

namespace sheath::rewrite::restricting::buffers {

/// The name of an accessor's mode, such as `read` or `discard_write`.
llvm::StringRef mode_of(clang::QualType accessor);

int dimensions_of(clang::QualType type);

/// Whether a host task or the host itself uses the elements.
bool is_for_host(clang::QualType accessor);

/// What keeps a type from having a counterpart; empty if nothing does.
llvm::StringRef obstacle_in(clang::QualType type);

/// Changes a type as it is written, through its aliases. `type` is what it stands for.
void respell(const clang::TypeSourceInfo *written, clang::QualType type, member family, families &all,
             const clang::ASTContext &context);

} // namespace sheath::rewrite::restricting::buffers
