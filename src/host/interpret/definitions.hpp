// The functions and variables of a program, linked across its files.
#pragma once

#include "host/syntax.hpp"

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

#include <map>
#include <vector>

namespace clang {
class ASTNameGenerator;
class ASTUnit;
} // namespace clang

namespace sheath::host {

/// What the text of a function names.
struct mentions {
  llvm::SetVector<const clang::FunctionDecl *> functions{};
  llvm::SetVector<const clang::VarDecl *> globals{};
};

class definitions {
public:
  explicit definitions(llvm::ArrayRef<clang::ASTUnit *> units);
  ~definitions();

  /// The definition, in any file, or null.
  const clang::FunctionDecl *of(const clang::FunctionDecl &function);

  /// The definition, in any file, or else one declaration that stands for all.
  const clang::VarDecl &of(const clang::VarDecl &global);

  /// With functions and variables resolved by `of`.
  const mentions &mentioned_by(const clang::FunctionDecl &definition);

  const clang::FunctionDecl *main = nullptr;
  bool has_rivals = false;                             ///< two files define one function, so they are not one program
  std::vector<const clang::FunctionDecl *> exported{}; ///< host functions that other files can call
  std::vector<const clang::FunctionDecl *> called_unseen{}; ///< by the loader, or under another name
  std::vector<const clang::FunctionDecl *> functions{};     ///< all that the user defines
  std::vector<const clang::VarDecl *> globals{};            ///< all that the user defines, static locals too, in order

private:
  std::string linkage_name(const clang::NamedDecl &declaration);

  std::map<const clang::ASTContext *, std::unique_ptr<clang::ASTNameGenerator>> manglers_;
  llvm::StringMap<const clang::NamedDecl *> linked_;
  llvm::DenseMap<const clang::Decl *, const clang::NamedDecl *> resolved_;
  std::map<const clang::FunctionDecl *, mentions> mentions_;
};

/// Whether a function's jumps all go forward, to statements of the blocks around them.
bool has_structured_control(const clang::FunctionDecl &definition);

/// The user's own member functions that a library can call on a `type`, or on what it points to or contains.
std::vector<const clang::FunctionDecl *> callable_members(clang::QualType type);

} // namespace sheath::host
