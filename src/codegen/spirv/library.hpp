// Calls of the functions in runtime/opencl_kernels, and of OpenCL's built-ins.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Error.h>

namespace sheath::codegen::spirv {

llvm::Error link_library(llvm::Module &module, const std::string &path);

/// The library's function `sheath_NAME`, or null.
llvm::Function *find_in_library(const llvm::Module &module, const llvm::Twine &name);

/// Pointers become generic, and integers take the width of their parameters.
llvm::CallInst *call_library(llvm::IRBuilderBase &builder, const llvm::Twine &name,
                             llvm::ArrayRef<llvm::Value *> arguments);

void inline_library(llvm::Function &entry);

/// Once it has been inlined everywhere.
void erase_library(llvm::Module &module);

/// Calls the overload of a built-in for these scalars and pointers. Integers count as unsigned, but for an exponent.
/// A pointer leads to the type of the result, or else of the last argument.
llvm::CallInst *call_built_in(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                              llvm::ArrayRef<llvm::Value *> arguments);

} // namespace sheath::codegen::spirv
