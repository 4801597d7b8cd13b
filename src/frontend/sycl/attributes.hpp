// SYCL's kernel attributes, which Clang does not know.
#pragma once

namespace clang {
class CompilerInstance;
}

namespace sheath::frontend {

/// Makes Clang accept the attributes, and drop them.
void register_sycl_attributes();

/// Adds, after each attribute, an annotation that Clang keeps and instantiates. Its argument is a
/// call of the function with the attribute's name in <sycl/kernel_attributes.hpp>.
/// Call it as the action is executed, when the plug-ins have started.
void keep_sycl_attributes(clang::CompilerInstance &compiler);

} // namespace sheath::frontend
