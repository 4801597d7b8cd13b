// `sheath check` as a library call: source files in, the outcome of each rule out.
#pragma once

#include "host/kernels.hpp"
#include "rules/deviations.hpp"
#include "verify/command.hpp"

namespace sheath::rules {

/// In rising order of badness.
enum class outcome { not_applicable, holds, deviated, undecided, violated };

/// `not applicable`, `holds`, `deviated`, `undecided` or `violated`.
llvm::StringRef name_of(outcome result);

struct rule_result {
  llvm::StringRef id{};    ///< such as `memory.late-allocation`; its page is docs/rules/ID.md
  llvm::StringRef group{}; ///< such as `Memory`
  llvm::StringRef title{};
  llvm::StringRef basis{}; ///< the row of ISO 26262-6:2018, such as `Table 6 1b`
  outcome is = outcome::holds;
};

struct loop_bound {
  report::location where{};
  std::optional<std::uint64_t> rounds{}; ///< the most for one work-item, in any launch; empty if none is proved
};

/// What is known of a kernel beside its proofs.
struct kernel_facts {
  std::vector<loop_bound> loops{};
  std::optional<std::uint64_t> local_bytes{}; ///< the most for one group; empty if that has no known bound
  std::uint64_t private_bytes = 0;            ///< of the variables that need memory, for one work-item
  std::vector<std::string> launch_checks{};   ///< the preconditions that each launch tests
  std::vector<report::location> checked{};    ///< accesses that are not proved, and are tested as they run
  std::vector<report::location> unguarded{};  ///< accesses that are neither proved nor tested
};

struct allocation {
  std::string name{};
  llvm::StringRef kind{};               ///< `device`, `shared` or `host`
  std::optional<std::uint64_t> bytes{}; ///< the most that it holds at one time; empty if that has no known bound
  report::location where{};
};

struct memory_budget {
  std::vector<allocation> allocations{};
  std::optional<std::uint64_t> total{}; ///< empty if an allocation has no known bound
  std::optional<std::uint64_t> limit{}; ///< what the user allows
};

struct results {
  std::vector<rule_result> catalogue{};
  /// Under the rules' ids, in order of place. They cover the findings in `proofs`, and decide the exit status.
  std::vector<report::finding> findings{};
  std::vector<deviation> deviations{};
  verify::results proofs{};
  std::vector<kernel_facts> kernels{}; ///< one for each of `proofs.kernels`
  memory_budget memory{};
  host::parsed_program host{};
  std::vector<ir::program> programs{}; ///< the kernels of each source, for `verify::host_permissions`
};

/// Applies every rule to the files of one program. It fails if one of them does not compile.
llvm::Expected<results> check_sources(llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory,
                                      policy accepted);

/// Calls `visit` on every place in the results that lies in the program, so that a caller can rename its files.
void for_each_place(results &found, llvm::function_ref<void(report::location &)> visit);

/// The findings, a table of the rules, and `rules`, `kernels`, `memory` and `deviations` for JSON.
report::result to_report(const results &found);

/// The catalogue by itself, and as a table.
std::vector<rule_result> list_rules();
report::result to_report(llvm::ArrayRef<rule_result> catalogue);

/// A rule's page. It fails, and suggests the nearest id, if there is no such rule.
llvm::Expected<llvm::StringRef> explain(llvm::StringRef id);

} // namespace sheath::rules
