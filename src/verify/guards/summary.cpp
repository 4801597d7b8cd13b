#include "verify/guards/summary.hpp"

#include "ir/flat.hpp"
#include "ir/library.hpp"
#include "ir/origins.hpp"
#include "verify/guards/plan.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace sheath::verify {

guard_summary summarise_guards(const ir::kernel &kernel) {
  llvm::ValueToValueMapTy unused;
  ir::kernel copy = kernel;
  copy.function = llvm::CloneFunction(kernel.function, unused);
  ir::expose_origins(*copy.function);
  const bool is_flat = ir::assume_flat_launch(*copy.function);
  const access_survey survey = survey_accesses(copy);
  guard_plan plan = plan_guards(copy, survey, {.is_flat = is_flat, .explains = true});

  guard_summary made{.preconditions = std::move(plan.preconditions)};
  const ir::library_files library(*copy.function->getParent());
  for (const guardable &each : survey.guardables)
    (plan.proved.contains({each.at, each.made.writes}) ? made.proved : made.checked)
        .push_back(library.users_place(*each.at, kernel));
  for (const llvm::Instruction *each : survey.unguarded)
    made.unguarded.push_back(library.users_place(*each, kernel));
  for (std::vector<report::location> *places : {&made.proved, &made.checked, &made.unguarded})
    ir::keep_one_for_each_line(*places);
  copy.function->eraseFromParent();
  return made;
}

} // namespace sheath::verify
