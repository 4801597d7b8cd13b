// A rewrite that drops a copy or a wait has not seen the code that the preprocessor skipped, which may need it.
#pragma once

#include "host/program.hpp"
#include "rewrite/tree.hpp"

namespace clang {
class ASTUnit;
}

namespace sheath::rewrite {

/// Edits that put an `#error` into each skipped branch of a function that gives commands to the device, directly or not.
/// Branches that depend on the compiler or the system are left, since they do the same in another way.
std::vector<edit> block_skipped_branches(const tree &program, const host::program &model,
                                         llvm::ArrayRef<clang::ASTUnit *> parsed);

} // namespace sheath::rewrite
