// The host's syntax tree of a source file in Clang's own file format, of which only what is used is ever read.
#pragma once

#include "frontend/source.hpp"

#include <clang/Frontend/ASTUnit.h>

namespace sheath::frontend {

struct syntax_file {
  std::string bytes{};
  std::vector<std::uint64_t> declarations{}; ///< the ids of the top-level ones outside system headers, in order
};

llvm::Expected<syntax_file> make_syntax_file(const source &input);

/// The translation unit lists `declarations` and no others. Null if Clang cannot use the file.
std::unique_ptr<clang::ASTUnit> open_syntax_file(const source &input, const std::string &path,
                                                 llvm::ArrayRef<std::uint64_t> declarations);

} // namespace sheath::frontend
