// Dependency files, which must name the headers of both passes.
#pragma once

#include <clang/Frontend/DependencyOutputOptions.h>
#include <llvm/ADT/ArrayRef.h>

namespace sheath::driver {

/// Adds those of `headers` that the file lacks, once the host pass has written it.
void add_dependencies(llvm::ArrayRef<std::string> headers, const clang::DependencyOutputOptions &output);

} // namespace sheath::driver
