// The mask of a sub-group collective names just the lanes that make the call.
#include "ir/builtins.hpp"
#include "verify/conduct/parts.hpp"
#include "verify/trace/names.hpp"

namespace sheath::verify {

void check_masks(examination &exam, conduct &found) {
  pairing pair(exam.launch, pairing::relation::same_iteration);
  llvm::DenseSet<std::tuple<term, term, int>> asked;
  for (meeting place : exam.run.meetings) {
    const bool is_barrier = ir::builtin_of(*place.at) == ir::builtin::sub_group_barrier;
    if (!place.mask.exists() || !asked.insert({place.guard, place.mask, is_barrier}).second)
      continue;
    const auto report = [&](bool is_sure, const char *fault, const char *doubt) {
      found.findings.push_back({"verify.mask", is_sure ? report::severity::violated : report::severity::undecided,
                                is_sure ? fault : doubt, place_of(place.at, exam.on.kernel)});
    };
    const term is_named = is_in_mask(exam.launch, exam.launch.first, place.mask);
    if (!exam.holds(place, is_named)) {
      report(exam.surely_happens(exam.question_against(place, is_named), place.guard && !is_named),
             "a lane makes this call, but its own bit is not in the mask",
             "cannot tell whether each lane that makes this call has its bit in the mask");
      continue;
    }
    place.agreed = {place.mask};
    if (is_barrier) // the proof against divergence covers it
      continue;
    if (const std::optional<suspicion> doubt = absence_from(place, exam.launch, exam.run, pair))
      report(exam.surely_happens(doubt->question, doubt->core),
             "this collective names a lane of the sub-group that does not make the same call",
             "cannot tell whether all the lanes that this collective names make the same call");
  }
}

} // namespace sheath::verify
