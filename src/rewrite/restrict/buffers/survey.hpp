// What a program does with its buffers and accessors.
//
// Declarations and expressions that hand one to another form a family. A family changes type as a whole, or not at all.
#pragma once

#include "rewrite/restrict/steps.hpp"

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/MapVector.h>

namespace sheath::rewrite::restricting::buffers {

enum class kind { other, buffer, view, host_view };

/// Of a type, or of what it refers to.
kind kind_of(clang::QualType type);

/// An expression without the nodes around it that only matter to the compiler.
const clang::Expr *bare(const clang::Expr *value);

/// The variable, or the member of `this`, that an expression names; null if it is anything else.
const clang::ValueDecl *named_by(const clang::Expr *value);

/// What the members of a family do, as a set of bits.
enum trait : unsigned {
  is_written = 1,
  is_used_by_host = 2,
  has_parts = 4, ///< copies, sub-buffers or reinterpretations
  is_swapped = 8,
  has_gaps = 16,  ///< a ranged accessor of several dimensions
  is_walked = 32, ///< from its first element to its last
  has_owner = 64,
  is_exported = 128, ///< other files can name a parameter or a member of its
};

/// A declaration or an expression of a family. The instances of a template share theirs.
using member = unsigned;

class families {
public:
  member at(clang::SourceLocation where, const clang::ASTContext &context);
  member named(const std::string &key);
  void join(member one, member other) { sets_.join(one, other); }
  bool are_kin(member one, member other) const { return sets_.findLeader(one) == sets_.findLeader(other); }

  void add(member to, unsigned traits) { facts_[to].traits |= traits; }
  bool has(member of, unsigned traits) const;

  void add(member to, edit change) { facts_[to].edits.push_back(std::move(change)); }

  /// Leaves the family as it is. `why` follows "because".
  void block(member of, clang::SourceLocation where, const clang::ASTContext &context, const llvm::Twine &why);

  /// The edits of the families that nothing blocks, and a note for each of the others.
  void conclude(changes &all) const;

private:
  struct facts {
    unsigned traits = 0;
    std::vector<edit> edits{};
    std::optional<report::finding> obstacle{};
  };

  std::map<std::string, member> members_;
  std::vector<facts> facts_;
  llvm::IntEqClasses sets_;
};

/// The construction of a buffer that has memory of its own.
struct owner {
  member family;
  const clang::CXXConstructExpr *made;
  const clang::Expr *host_data; ///< null if it starts empty
};

/// The making of an accessor for a command.
struct command_use {
  member family;
  const clang::Expr *buffer;
  const clang::Expr *handler;
};

struct call_site {
  llvm::SmallVector<const clang::Expr *> arguments; ///< one for each parameter
  bool is_on_this;
};

/// The facts of one source file.
struct survey {
  const clang::ASTContext &context;
  llvm::MapVector<const clang::ValueDecl *, owner> owners{};
  std::vector<command_use> uses{};
  std::vector<std::pair<member, const clang::VarDecl *>> host_views{};
  std::vector<std::pair<member, const clang::Expr *>> for_owners{}; ///< buffers that must have memory of their own

  llvm::DenseMap<const clang::FunctionDecl *, std::vector<call_site>> calls{};
  llvm::DenseMap<const clang::CXXRecordDecl *, std::vector<const clang::Expr *>> queues_of{}; ///< a command group's
  llvm::DenseSet<const clang::Decl *>
      is_unfollowed{}; ///< functions whose address is taken, and queues that are assigned
  /// The block of each local variable, and the place of its declaration in that.
  llvm::DenseMap<const clang::Decl *, std::pair<const clang::CompoundStmt *, unsigned>> homes{};
};

/// Finds calls, submissions and blocks.
void survey_structure(survey &found);

/// Finds the families, with the edits that change their types and their uses.
void survey_uses(survey &found, families &all);

/// Gives each owner its queue. `is_closed` says that no code outside the input calls in.
void place_owners(const survey &found, families &all, bool is_closed);

/// Blocks the families for which it matters when the data moves, or when a command runs.
void check_lifetimes(const survey &found, families &all);

inline constexpr const char *reason = "USM replaces a buffer and its accessors";

} // namespace sheath::rewrite::restricting::buffers
