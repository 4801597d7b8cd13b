// How Clang is set up for each language.
#pragma once

#include "frontend/source.hpp"

#include <clang/Frontend/CompilerInvocation.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace sheath::frontend {

/// Which pass over a single-source file. Both see all of the code; they differ in macros and in what they emit.
enum class side { host, device };

/// The driver's flags that make a C++ file SYCL, as the host pass sees it. The user's own flags follow them.
std::vector<std::string> sycl_flags();

/// Turns the invocation of a SYCL file's host pass into that of its device pass, which writes no file.
void retarget_to_device(clang::CompilerInvocation &invocation);

/// The real files as `input` sees them, under those of `in_memory`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system_for(const source &input, const overlay &in_memory);

llvm::Expected<std::shared_ptr<clang::CompilerInvocation>>
invocation_for(const source &input, side pass, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

} // namespace sheath::frontend
