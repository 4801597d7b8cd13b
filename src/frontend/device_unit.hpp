#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

namespace sheath::frontend {

/// A file after Clang's device pass, before any LLVM pass: what each language's front end starts from.
struct device_unit {
  clang::ASTContext &syntax;
  clang::CodeGenerator &generator; ///< knows the declaration behind each symbol
  llvm::Module &module;
};

} // namespace sheath::frontend
