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
  /// The memory, in words, in which the fault needs contents that the program may never put there. Empty if none.
  std::string needs_contents_of{};
};

/// The condition that a work-item's lane has its bit in `mask`.
term is_in_mask(const world &launch, const identity &item, term mask);

/// How one of those whom a meeting waits for might not come; nothing if all are proved to.
std::optional<suspicion> absence_from(const meeting &place, world &launch, const trace &run, pairing &pair);

/// Looks for a launch that really fails, small ones first.
std::optional<evidence> confirm(const subject &on, const suspicion &doubt);

/// Runs the first groups of a small launch, for when there is no question to ask.
std::optional<evidence> try_plain_launch(const subject &on, property breaks);

/// Whether a condition depends on a value that the model of the host program could not pin down.
bool is_approximate(const world &launch, term condition);

/// `verify.race`, `verify.divergence` or `verify.bounds`.
std::string rule_for(property breaks);

/// Both places, the work-items, the element, and the launch that leads there. For arithmetic the message only names
/// the work-item, since the caller knows what it does.
report::finding finding_for(const subject &on, const evidence &found);

/// Says that nothing is proved of a kernel.
report::finding gap_finding(const unmodelled &gap, const ir::kernel &kernel);

} // namespace sheath::verify
