// The program's functions as flat lists of syntax nodes, with the calls between them.
#pragma once

#include "host/interpret/definitions.hpp"
#include "ir/kernel.hpp"
#include "rules/syntax/portable_copy.hpp"
#include "rules/syntax/words.hpp"

#include <clang/AST/ExprCXX.h>

#include <deque>
#include <set>

namespace sheath::rules {

/// A function, a lambda, an instance of a template, or the initialiser of a global variable.
struct routine {
  const clang::FunctionDecl *function = nullptr; ///< null for an initialiser
  const clang::Decl *declaration = nullptr;
  std::vector<const clang::Stmt *> nodes{};                             ///< each before its parts
  std::vector<std::pair<const clang::Stmt *, const routine *>> calls{}; ///< to make a lambda counts as calling it
  bool is_on_device = false;
  std::set<std::string> kernels{}; ///< the names of those that run it

  [[nodiscard]] const clang::ASTContext &context() const { return declaration->getASTContext(); }
};

template <class Node>
struct site {
  const Node *node;
  const routine *in;
  report::location where;

  const Node *operator->() const { return node; }
};

class code {
public:
  code(llvm::ArrayRef<clang::ASTUnit *> units, llvm::ArrayRef<const ir::kernel *> kernels);

  /// The nodes of a kind in the user's own code.
  template <class Node>
  std::vector<site<Node>> all() const {
    std::vector<site<Node>> found;
    for (const routine &each : routines_)
      for (const clang::Stmt *node : each.nodes)
        if (const auto *wanted = llvm::dyn_cast<Node>(node))
          if (report::location where = place_of(*node); is_own(where))
            found.push_back({wanted, &each, std::move(where)});
    return found;
  }

  /// Those of the portable header too, but none of a library's.
  [[nodiscard]] const std::deque<routine> &routines() const { return routines_; }
  [[nodiscard]] const routine *routine_of(const clang::FunctionDecl *function) const;
  [[nodiscard]] const clang::Stmt *parent_of(const clang::Stmt &node) const { return nodes_.lookup(&node).parent; }

  /// No place for a node of a library.
  [[nodiscard]] report::location place_of(const clang::Stmt &node) const;

  /// False in a system header, and on a line of the portable header that has not been changed.
  [[nodiscard]] bool is_own(const report::location &where) const;

  [[nodiscard]] const clang::ASTUnit &unit_of(const routine &in) const;

  /// `start`, which may be null, and all that it calls, however indirectly.
  static llvm::SetVector<const routine *> reached_from(const routine *start);

  /// Whether `wanted` accepts a node of one of those.
  static bool reaches(const routine *start, llvm::function_ref<bool(const clang::Stmt &)> wanted);

  /// The routines whose text holds a place.
  [[nodiscard]] std::vector<const routine *> around(const report::location &where) const;

  [[nodiscard]] llvm::ArrayRef<own_file> files() const { return files_; }
  [[nodiscard]] const std::map<std::string, portable_copy> &copies() const { return copies_; }

  const std::vector<clang::ASTUnit *> units;

private:
  struct position {
    const clang::Stmt *parent = nullptr;
    const routine *in = nullptr;
  };

  void read_files(const clang::ASTUnit &unit);
  routine *add(const clang::FunctionDecl *function);
  void flatten(routine &owner, const clang::Stmt *root);
  void mark_kernel(const routine &root, const clang::Decl &named, llvm::ArrayRef<const ir::kernel *> kernels);

  mutable host::definitions defined_;
  std::deque<routine> routines_;
  llvm::DenseMap<const clang::FunctionDecl *, routine *> by_function_;
  llvm::DenseMap<const clang::Stmt *, position> nodes_;
  std::vector<own_file> files_;
  std::map<std::string, portable_copy> copies_; ///< for each file that is no system header
};

/// The paths and texts of the files of a unit that are not system headers.
std::vector<std::pair<std::string, llvm::StringRef>> own_texts_of(const clang::ASTUnit &unit);

report::location place_of(clang::SourceLocation where, const clang::ASTContext &context);

} // namespace sheath::rules
