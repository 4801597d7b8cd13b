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

  /// Null for a function that Clang made up.
  const clang::FunctionDecl *declaration_of(const llvm::Function &function) const {
    return llvm::dyn_cast_if_present<clang::FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
  }
};

} // namespace sheath::frontend
