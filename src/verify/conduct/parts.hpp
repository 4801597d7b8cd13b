// The parts of `examine`, each as questions about one trace that has obligations.
#pragma once

#include "verify/check/evidence.hpp"
#include "verify/conduct.hpp"
#include "verify/trace/knowledge.hpp"

namespace sheath::verify {

/// One launch and its trace. It gives the solver only so many questions, and the hard ones fewer.
class examination {
public:
  examination(const ir::kernel &kernel, const verify::launch &given);

  /// The condition that the work-item gets to a moment and `claim` fails there.
  term question_against(const moment &when, term claim) { return premise_of(launch, run, when, {claim}) && !claim; }

  bool is_impossible(term question);
  bool holds(const moment &when, term claim);

  /// Whether the solver finds values for `question`, whose `core` depends on nothing that is only approximated.
  bool surely_happens(term question, term core);

  /// The condition that the work-item gets to the iterations that `chosen`, as yet unused, gives to `counters`.
  term reaches(llvm::ArrayRef<term> counters, const substitution &chosen);

  void renew_budget();

  world launch;
  const subject on;
  const trace run;
  knowledge known{launch, run};

private:
  unsigned easy_questions_ = 0, hard_questions_ = 0;
};

void check_arithmetic(examination &exam, conduct &found);
void check_masks(examination &exam, conduct &found);
void bound_loops(examination &exam, conduct &found);
void follow_writes(examination &exam, conduct &found);

} // namespace sheath::verify
