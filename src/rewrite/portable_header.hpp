// The one header that rewritten code carries. It is put together from the parts in include/sheath/portable/ that the
// code uses: a part is taken if its `// Provides:` lines list a name that follows `sheath::`, or a macro, in the code.
#pragma once

#include "rewrite/tree.hpp"

namespace sheath::rewrite {

inline constexpr llvm::StringLiteral portable_header_name = "sheath.hpp";

/// The line by which the file at `path` includes the header, without its line end.
std::string header_include(const tree &program, llvm::StringRef path);

/// Where a file gets a new first include: after its opening comments, its include guard and its feature macros.
span place_for_include(const std::string &path, const std::string &text);

/// Edits that add the include to each changed file that uses the header and lacks it.
std::vector<edit> missing_header_includes(const tree &program);

/// Writes the header into the tree, if any file includes it.
llvm::Error update_portable_header(tree &program);

} // namespace sheath::rewrite
