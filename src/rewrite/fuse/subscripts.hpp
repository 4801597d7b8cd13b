// Whether the text of a kernel can take a private element in place of a pointer.
#pragma once

#include "rewrite/fuse/launch.hpp"

namespace sheath::rewrite::fuse {

/// The type of the elements behind a captured pointer or `USMBuffer`; null unless that is a plain number.
clang::QualType element_type(const capture &captured);

/// The pointer that a use of a capture gives: the use itself, or its member `ptr`. Null if it gives none.
const clang::Expr *pointer_in(const knowledge &known, const clang::DeclRefExpr &use, const launch &owner);

/// Checks that a captured pointer only has its elements read and assigned, there and in the functions that it is passed
/// to. Adds the edits that give those functions' parameters the type `sheath::elements`.
obstacle only_subscripted(knowledge &known, const launch &owner, const capture &captured, std::vector<edit> &edits);

} // namespace sheath::rewrite::fuse
