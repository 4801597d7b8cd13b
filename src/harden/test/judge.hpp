// From what the programs put out to the result of one run of a back-to-back test.
#pragma once

#include "harden/test/compare.hpp"
#include "harden/test/run.hpp"
#include "harden/test/test.hpp"

namespace sheath::harden {

struct observations {
  outputs original{}, hardened{};
  std::optional<outputs> original_again{}; ///< tells a changed result from one that never was the same twice
};

bool needs_second_run(const observations &seen, const comparison_rules &rules);

void judge(const observations &seen, const comparison_rules &rules, test_run &run,
           std::vector<report::finding> &findings);

} // namespace sheath::harden
