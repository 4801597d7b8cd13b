#pragma once

#include <functional>

namespace clang {
class ASTContext;
class Token;
} // namespace clang

namespace sheath::frontend {

/// After `using namespace sycl`, the name `pipe` is ambiguous with POSIX's function, which the C++ library brings in
/// unasked. From now on each parse takes `pipe<` for SYCL's template and `pipe(` for the function.
void register_pipe_name();

/// What does that. A preprocessor has one watcher of tokens, so any that replaces this one must call it.
std::function<void(const clang::Token &)> pipe_name_watcher(clang::ASTContext &syntax);

} // namespace sheath::frontend
