// -E and -M. Build tools and caches take their output for all that an object depends on, so it covers both passes.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

namespace sheath::driver {

bool has_seen_sycl(const clang::CompilerInstance &compiler);

bool only_preprocesses(const clang::CompilerInstance &compiler);

/// Prints the host's text. For SYCL there follow a line marker for each header that only the device pass reads, and a
/// digest of that pass's text. Returns whether the host pass succeeded.
bool preprocess(clang::CompilerInstance &host);

} // namespace sheath::driver
