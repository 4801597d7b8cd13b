// What a team has decided about its program: the findings that it accepts, and its memory budget. docs/check.md
// describes the file.
#pragma once

#include "report/finding.hpp"

#include <optional>

namespace sheath::rules {

/// It applies to the findings of `rule` that lie in each of the places that it names. An empty one is not named.
struct deviation {
  std::string rule{};
  std::string file{};     ///< the end of a path
  std::string function{}; ///< with or without its namespaces and template arguments
  std::string kernel{};
  std::string code{}; ///< text on the finding's line, white space aside
  std::string reason{};
  std::string precautions{};
  std::string approved_by{};
  report::location where{};                ///< in the file of deviations
  std::vector<report::location> matched{}; ///< the findings that it turned into notes
};

struct policy {
  std::vector<deviation> deviations{};
  std::optional<std::uint64_t> memory_budget{}; ///< in bytes
};

/// Fails with every mistake in the file, each at its line.
llvm::Expected<policy> read_policy(const std::string &path);

/// Reads a size such as `65536` or `64 MiB`.
std::optional<std::uint64_t> parse_bytes(llvm::StringRef text);

} // namespace sheath::rules
