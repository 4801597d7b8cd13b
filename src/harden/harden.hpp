// Every stage in order: from CUDA to restricted SYCL, with the evidence for it.
#pragma once

#include "harden/test/test.hpp"
#include "report/render.hpp"
#include "rewrite/memory/memory.hpp"
#include "rewrite/restrict/restrict.hpp"
#include "rules/deviations.hpp"

namespace sheath::harden {

struct options {
  rewrite::memory_model memory = rewrite::memory_model::automatic;
  rewrite::restricting::options restrictions{};
  rules::policy accepted{};
  test_options test{};
  std::vector<std::pair<std::string, std::string>> settings{}; ///< how the user would name the choices above
};

/// Writes the hardened program and `evidence/` to `directory`, also when a rule is violated or undecided.
llvm::Expected<report::result> harden(std::vector<frontend::source> sources, const std::string &directory,
                                      const options &chosen);

} // namespace sheath::harden
