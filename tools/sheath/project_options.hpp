// The options with which the commands that judge a program serve a large project.
#pragma once

#include "command.hpp"

namespace sheath::tool {

/// `--no-cache`.
class cache_option {
public:
  explicit cache_option(command &owner);

  void apply() const;

private:
  llvm::cl::opt<bool> is_off_;
};

/// `--baseline` and `--write-baseline`.
class baseline_options {
public:
  explicit baseline_options(command &owner);

  /// The result of `work`, with what the baseline knows set aside.
  llvm::Expected<report::result> around(llvm::function_ref<llvm::Expected<report::result>()> work) const;

private:
  llvm::cl::opt<std::string> known_, written_;
};

} // namespace sheath::tool
