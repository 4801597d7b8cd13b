// What host code does to variables. The host model leaves out those that no command uses, but a launch that is moved
// must still find the same values in them.
#pragma once

#include <llvm/ADT/DenseSet.h>

namespace clang {
class Stmt;
class VarDecl;
} // namespace clang

namespace sheath::rewrite::fuse {

struct variable_use {
  llvm::DenseSet<const clang::VarDecl *> read{}, written{}; ///< by name; a declaration counts as a write
  bool reads_memory = false, writes_memory = false;         ///< through a pointer or a reference
  bool reads_last_error = false;
  bool calls_library = false; ///< for something that shows, or that may differ each time
  bool is_opaque = false;     ///< it may do anything else, such as leave its block

  /// Adds what `code` and the functions that it calls do, but for the node `exempt`.
  void add(const clang::Stmt *code, const clang::Stmt *exempt = nullptr);

  /// Whether evaluating it twice in a row is the same as once.
  bool is_pure() const { return written.empty() && !writes_memory && !calls_library && !is_opaque; }

  /// Whether it may change a value that `reader` reads.
  bool affects(const variable_use &reader) const;
};

} // namespace sheath::rewrite::fuse
