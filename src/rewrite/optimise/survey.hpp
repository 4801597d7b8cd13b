// What the optimisations know of a program: its text, its syntax trees, the model of its host code and its kernels.
#pragma once

#include "rewrite/site.hpp"
#include "rewrite/syntax.hpp"
#include "rewrite/tokens.hpp"
#include "verify/host_permissions.hpp"

#include <clang/AST/ParentMap.h>
#include <llvm/ADT/StringSet.h>

namespace sheath::rewrite::optimise {

using host::action;
using host::step;

class survey {
public:
  /// Takes over the syntax trees of `earlier`, which may be null, where none of their files has changed.
  static llvm::Expected<std::unique_ptr<survey>> make(const tree &program, std::unique_ptr<survey> earlier);
  survey(const tree &program, units parsed);

  bool describes(const tree &program) const;

  const tree &files() const { return program_; }
  llvm::SmallVector<clang::ASTUnit *> parsed() const;
  const host::program &model() const { return model_; }

  /// Every step, by its index.
  llvm::ArrayRef<const step *> steps() const { return steps_; }

  /// These two compile the kernels at their first use, which may expose more of the model's objects.
  const verify::host_permissions &kernels();
  llvm::ArrayRef<host::effect> effects_of(const step &at);

  /// The calls in the user's code of which `wanted` accepts every step, and whose every run the model has.
  /// A command in a command group counts as its `submit`.
  std::vector<site> sites(llvm::function_ref<bool(const step &)> wanted) const;

  /// Whether some of the code at `where` may run without the model's knowledge.
  bool is_unfollowed(const span &where) const { return unfollowed_.contains(where); }
  bool has_unfollowed_code() const { return !unfollowed_.empty(); }

  /// What `node` is a part of, within the body of `function`.
  const clang::Stmt *parent_of(const clang::Stmt &node, const clang::FunctionDecl &function) const;

  const std::string &text(const std::string &path) const { return program_.files.at(path).text; }
  std::string text(const span &where) const { return text(where.file).substr(where.begin, where.end - where.begin); }
  const token_list &tokens(const std::string &path) const { return tokens_.at(path); }
  bool is_source(const std::string &path) const;

  /// How often a word is written in the program.
  unsigned count_of(llvm::StringRef word) const { return words_.lookup(word); }

  /// `stem`, made into an identifier that the program does not have yet.
  std::string fresh_name(llvm::StringRef stem);

  /// Adds an edit, and a note that gives its line and its reason.
  void change(changes &wanted, llvm::StringRef rule, edit made) const;

private:
  tree program_;
  units units_;
  host::program model_;
  std::vector<const step *> steps_;
  unfollowed_text unfollowed_{model_};
  std::map<std::string, token_list> tokens_;
  llvm::StringMap<unsigned> words_;
  mutable std::map<const clang::FunctionDecl *, clang::ParentMap> parents_;

  std::vector<ir::program> compiled_;
  std::optional<verify::host_permissions> kernels_;
  std::vector<std::vector<host::effect>> effects_;
};

/// The step that stands for `at` in the function that submits it: for a command in a command group, that group's call.
const step &submission_of(const step &at);

/// The name of the portable header's function that a step calls, or else nothing.
llvm::StringRef portable_callee(const step &at);

/// Whether a step runs only after a call of a library has failed.
bool is_on_error_path(const step &at);

/// What the user calls the memory at a place: for a `USMBuffer`, the variable.
std::string name_at(const host::region &bytes);

/// Whether a site gets these bytes from other files, or hands them over. Such a copy is part of what the file does for
/// any caller, so it stays even if this program's `main` happens to make it needless.
bool is_interface(const host::region &bytes, const site &user);

/// Whether a site may run more than once.
bool repeats(const site &at);

} // namespace sheath::rewrite::optimise
