#include "verify/check/checks.hpp"
#include "verify/check/evidence.hpp"
#include "verify/trace/names.hpp"

namespace sheath::verify {
namespace {

constexpr std::size_t most_doubts = 4;

/// The condition that the second work-item is one of those that a meeting waits for.
term is_expected(const meeting &place, const world &launch, const pairing &pair) {
  if (!place.mask.exists())
    return pair.is_pair;
  return pair.is_pair && pair.shares_sub_group && is_in_mask(launch, pair.other, place.mask);
}

} // namespace

term is_in_mask(const world &launch, const identity &item, term mask) {
  const term lane = modulo(launch.linear_id(item), abi::sub_group_size);
  term_list lanes;
  for (unsigned bit = 0; bit < abi::sub_group_size; ++bit)
    lanes.push_back(implies(equal(lane, bit), modulo(quotient(mask, power_of_two(bit)), 2) >= 1));
  return conjoin(*lane->store, lanes);
}

std::optional<suspicion> absence_from(const meeting &place, world &launch, const trace &run, pairing &pair) {
  term their_guard = pair.theirs(place.guard);
  for (const term argument : place.agreed)
    their_guard = their_guard && equal(argument, pair.theirs(argument));
  if (their_guard == place.guard)
    return std::nullopt;
  const term core = place.guard && !their_guard && is_expected(place, launch, pair);
  term_list subjects = place.counters;
  subjects.push_back(place.guard);
  subjects.append(place.agreed);
  const term context = context_of(launch, llvm::ArrayRef(run.facts).take_front(place.facts), subjects);
  const term question = pair.mine(core && context) && pair.theirs(context);
  if (launch.oracle.refutes(question))
    return std::nullopt;
  return suspicion{property::divergence, question, core, &pair.other, {place.at}};
}

divergence_conclusion check_divergence(const subject &on, const trace &run) {
  world &launch = on.launch;
  divergence_conclusion result;
  result.uniform = {true, true, true};
  pairing in_group(launch, pairing::relation::same_iteration), in_grid(launch, pairing::relation::across_grid);
  std::size_t doubts = 0;
  for (const meeting &place : run.meetings) {
    pairing &pair = place.spans_grid ? in_grid : in_group;
    const std::optional<suspicion> doubt = absence_from(place, launch, run, pair);
    if (!doubt)
      continue;
    result.uniform.of_sub_groups = result.uniform.of_grid = false;
    result.uniform.of_groups &= place.mask.exists();
    if (result.is == verdict::violated || ++doubts > most_doubts)
      continue;
    if (const std::optional<evidence> found = confirm(on, *doubt)) {
      result.add(finding_for(on, *found));
      continue;
    }
    result.add({.rule = rule_for(property::divergence),
                .level = report::severity::undecided,
                .message = std::string("cannot tell whether all of a ") +
                           (place.mask.exists() ? "sub-group"
                            : place.spans_grid  ? "grid"
                                                : "group") +
                           " reach this barrier together; they would if this were the same for each: " +
                           (pair.theirs(place.guard) == place.guard ? "its arguments" : to_string(place.guard)),
                .where = place_of(place.at, on.kernel)});
  }
  return result;
}

} // namespace sheath::verify
