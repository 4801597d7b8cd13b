// What the guards of sheath++ do for a kernel, for reports.
#pragma once

#include "ir/kernel.hpp"

namespace sheath::verify {

struct guard_summary {
  /// What a launch evaluates, in source terms. If one fails, every access is checked.
  std::vector<std::string> preconditions{};
  // One place for each line with an access of that kind, in order.
  std::vector<report::location> proved{};
  std::vector<report::location> checked{}; ///< even where the preconditions hold
  std::vector<report::location> unguarded{};
};

/// For a SYCL kernel. It works on a copy, which it adds to the kernel's module for the time of the call.
guard_summary summarise_guards(const ir::kernel &kernel);

} // namespace sheath::verify
