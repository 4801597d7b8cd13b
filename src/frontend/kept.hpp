// The front end's results through the cache. A file is read again only if it or one of its headers has changed, or a
// new header would hide one of them.
#pragma once

#include "frontend/source.hpp"

namespace clang {
class ASTUnit;
}

namespace sheath::frontend {

/// Keeping them slows the first run, which a few files would not repay.
bool is_worth_keeping(llvm::ArrayRef<source> sources, const overlay &in_memory);

/// As `contract::compile`.
llvm::Expected<ir::program> kept_kernels(const source &input);

/// As `parse` for the host, but the unit lists only declarations from outside system headers, and has no `Sema` and no
/// record of the preprocessor. It names its files by absolute paths.
llvm::Expected<std::unique_ptr<clang::ASTUnit>> kept_syntax(const source &input);

/// What tells a module from any other.
std::string bitcode_of(const llvm::Module &module);

} // namespace sheath::frontend
