#pragma once

#include "ir/kernel.hpp"

#include <clang/AST/ASTContext.h>

namespace sheath::frontend {

/// A part of a closure that becomes one parameter of the kernel.
struct closure_part {
  ir::parameter parameter;
  clang::QualType type;
  bool is_scalar; ///< or else it is passed as bytes
};

/// The pointers and scalars of a closure, in the order of their offsets. Fails on a capture that no device can use.
llvm::Expected<std::vector<closure_part>> unpack_closure(clang::QualType closure, const clang::ASTContext &syntax);

} // namespace sheath::frontend
