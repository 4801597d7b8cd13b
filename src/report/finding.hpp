// The one type in which every stage says what it found.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <compare>
#include <string>
#include <vector>

namespace sheath::report {

/// A place in a source file. Lines and columns count from 1; 0 means that it is not known.
struct location {
  std::string file{};
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const location &) const = default;
};

/// What a finding means for the exit status, in rising order of precedence.
enum class severity {
  note,      ///< a change that was made, or a fact; everything still holds
  undecided, ///< neither proved nor violated
  violated,
  refused,  ///< bad usage, or input that cannot be handled
  internal, ///< our own fault
};

struct related_place {
  location where{};
  std::string message{};

  auto operator<=>(const related_place &) const = default;
};

struct finding {
  std::string rule{}; ///< a stable id, such as `migrate.unsupported-call`
  severity level = severity::refused;
  std::string message{};
  location where{};
  std::vector<related_place> related{};
  std::string deviation{}; ///< the reason for which the user has accepted it, which makes it a `note`

  auto operator<=>(const finding &) const = default;
};

/// The exit status of a command that made these findings.
int exit_status(llvm::ArrayRef<finding> findings);

/// An error that holds the findings which stopped a stage.
llvm::Error failure(std::vector<finding> findings);

/// An error with one finding of severity `refused`.
llvm::Error refusal(std::string rule, const llvm::Twine &message, location where = {});

/// The findings that an error holds. An error that did not come from `failure` is our own fault.
std::vector<finding> findings_of(llvm::Error error);

} // namespace sheath::report
