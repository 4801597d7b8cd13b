// What fusion knows of a program: the survey, and what each work-item of its launches touches.
#pragma once

#include "host/syntax.hpp"
#include "rewrite/optimise/survey.hpp"

namespace sheath::verify {
class footprint;
}

namespace sheath::rewrite::fuse {

using host::for_each_node;
using steps = std::vector<const host::step *>;

/// Why something cannot be done, as a clause; nothing if it can.
using obstacle = std::optional<std::string>;

class knowledge {
public:
  explicit knowledge(optimise::survey &surveyed);
  ~knowledge();

  llvm::ArrayRef<token> tokens(const span &text) const;
  llvm::StringRef text(const span &part) const;
  /// Whether two spans have the same tokens.
  bool read_alike(const span &one, const span &other) const;
  /// Where `name` is written in the user's files, in any branch, other than as a member.
  std::vector<span> mentions_of(llvm::StringRef name) const;
  /// The line of the user's input on which `text` begins, as in "line 12".
  std::string line_of(const span &text) const;
  report::finding note(std::string rule, std::string message, const span &where) const;

  /// The steps of a statement, with those of the functions that it calls, for every chain of calls, in program order.
  steps steps_in(const clang::Stmt &statement) const;

  /// Null if the kernel's code is not at hand. A launch is traced when it is first asked for.
  verify::footprint *footprint_of(const host::step &launch);

  optimise::survey &program;

private:
  llvm::DenseMap<const clang::Stmt *, steps> by_node_;
  std::map<const host::step *, std::unique_ptr<verify::footprint>> footprints_;
};

/// The name of a buffer, for a message.
std::string quoted(const host::object &buffer);

/// The uses of names in `code`, those inside types too.
std::vector<const clang::DeclRefExpr *> references_in(const clang::Stmt *code);

/// Whether `type` is the class `name` of the namespace `library`, or an instance of that template.
bool is_class(clang::QualType type, llvm::StringRef library, llvm::StringRef name);

} // namespace sheath::rewrite::fuse
