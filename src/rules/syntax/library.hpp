// Recognising the functions and classes of SYCL, CUDA and the portable header.
#pragma once

#include "host/launch_syntax.hpp"
#include "host/ties.hpp"

namespace sheath::rules {

using host::asks_for_progress;
using host::call_operators_of;
using host::class_in;
using host::launched_by;
using host::name_in;

/// The function or constructor that a node calls directly, or null.
const clang::FunctionDecl *callee_of(const clang::Stmt &node);

/// The name of a function that a system header declares outside any namespace, as CUDA's are; otherwise nothing.
llvm::StringRef global_name(const clang::FunctionDecl *function);

/// How a function that allocates memory for a device hands it over.
enum class allocator {
  none,
  pointer,         ///< as its result, which is null if it fails
  through_pointer, ///< through its first argument, with a status as its result
  buffer,          ///< as a `USMBuffer` that is its result
  through_buffer,  ///< in a `USMBuffer` that is its first argument, with a status as its result
};
allocator allocator_of(const clang::FunctionDecl *function);

/// Whether a path lies among the headers that come with Sheath.
bool is_installed(llvm::StringRef path);

} // namespace sheath::rules
