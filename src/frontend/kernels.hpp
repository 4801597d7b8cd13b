// Source files to kernel IR.
#pragma once

#include "frontend/source.hpp"
#include "frontend/sycl/linkage.hpp"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace clang {
class CompilerInvocation;
}

namespace sheath::frontend {

/// The kernels of a file, normalised, for analysis. What a kernel may not contain is left in it, as a call that stays.
/// `for_rules` keeps each operation that may be undefined, and gives the portable header's code its caller's place.
llvm::Expected<ir::program> compile_kernels(const source &input, const overlay &in_memory = {}, bool for_rules = false);

/// As `compile_kernels`, but only libraries are inlined: the user's functions stay, with their variables' names and types.
llvm::Expected<ir::program> compile_functions(const source &input);

/// Writes a header as the device pass sees it to the invocation's output file. Nothing is written if it has errors.
void precompile_for_device(std::shared_ptr<clang::CompilerInvocation> device_pass);

/// The kernels of a SYCL file, normalised, for a back end. What a kernel may not contain is a failure.
/// `device_pass` comes from `retarget_to_device`. The files that it reads are added to `headers`.
/// `part` becomes what other files need of this one, and it of them.
llvm::Expected<ir::program> compile_sycl_kernels(std::shared_ptr<clang::CompilerInvocation> device_pass,
                                                 std::vector<std::string> &headers, device_part &part);

} // namespace sheath::frontend
