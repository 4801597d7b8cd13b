// From the solver's values to a witness that has been run, and to a finding.
#pragma once

#include "verify/check/inquiry.hpp"
#include "verify/witness.hpp"

namespace sheath::verify {

/// A way in which a property might fail.
struct suspicion {
  property breaks = property::race;
  term question{};                 ///< satisfiable if it does
  term core{};                     ///< the part of the question that is not background knowledge
  const identity *other = nullptr; ///< the second work-item, if there is one
  std::vector<const llvm::Instruction *> suspects{};
};

struct evidence {
  witness input{};
  fault seen{};
  bool needs_approximate_value = false;
};

/// Looks for a launch that really fails, small ones first.
std::optional<evidence> confirm(const subject &on, const suspicion &doubt);

/// Runs the first groups of a small launch, for when there is no question to ask.
std::optional<evidence> try_plain_launch(const subject &on, property breaks);

/// Whether a condition depends on a value that the model of the host program could not pin down.
bool is_approximate(const world &launch, term condition);

/// `verify.race`, `verify.divergence` or `verify.bounds`.
std::string rule_for(property breaks);

/// Both places, the work-items, the element, and the launch that leads there.
report::finding finding_for(const subject &on, const evidence &found);

} // namespace sheath::verify
