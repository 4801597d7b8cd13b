// Every stage in order: from CUDA to restricted SYCL, with the evidence for it.
#pragma once

#include "report/render.hpp"
#include "rewrite/memory/memory.hpp"
#include "rewrite/restrict/restrict.hpp"
#include "rules/deviations.hpp"

namespace sheath::rewrite {

struct harden_options {
  memory_model memory = memory_model::automatic;
  restricting::options restrictions{};
  rules::policy accepted{};
};

/// Writes the hardened program and `evidence/` to `directory`, also when a property is violated or undecided.
llvm::Expected<report::result> harden(std::vector<frontend::source> sources, const std::string &directory,
                                      const harden_options &chosen);

} // namespace sheath::rewrite
