// `--deviations` and `--memory-budget`, which `check` and `harden` share.
#pragma once

#include "command.hpp"

#include "rules/deviations.hpp"

namespace sheath::tool {

class policy_options {
public:
  explicit policy_options(command &owner)
      : file_("deviations", llvm::cl::sub(owner.options), llvm::cl::value_desc("FILE"),
              llvm::cl::desc("The findings that are accepted, and why")),
        budget_("memory-budget", llvm::cl::sub(owner.options), llvm::cl::value_desc("SIZE"),
                llvm::cl::desc("The most memory that the program may get from CUDA or SYCL, such as 64MiB")) {}

  /// The option's budget takes the place of the file's.
  llvm::Expected<rules::policy> read() const {
    llvm::Expected<rules::policy> found = file_.getNumOccurrences() == 0 ? rules::policy{} : rules::read_policy(file_);
    if (!found || budget_.getNumOccurrences() == 0)
      return found;
    found->memory_budget = rules::parse_bytes(budget_);
    if (!found->memory_budget)
      return report::refusal("usage", "--memory-budget takes a number of bytes, KiB, MiB or GiB, such as 64MiB, not '" +
                                          budget_ + "'");
    return found;
  }

private:
  llvm::cl::opt<std::string> file_, budget_;
};

} // namespace sheath::tool
