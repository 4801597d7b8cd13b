// Limits on arguments that are both needed and enough to keep an operation from overflowing.
#include "verify/conduct/parts.hpp"

namespace sheath::verify {
namespace {

/// Whether some work-item gives `value` exactly the value `bound` at an obligation, whatever the arguments are.
bool is_attained(examination &exam, const obligation &each, term value, term bound, llvm::ArrayRef<term> rivals) {
  term wish = equal(value, bound);
  for (const term rival : rivals)
    if (rival != bound)
      wish = wish && rival < bound - power_of_two(20);
  const solution example = exam.launch.oracle.solve_linear(exam.question_against(each, !wish));
  if (example.is != answer::possible)
    return false;
  substitution chosen;
  identity item = exam.launch.first;
  term_list counters = each.counters;
  for (const term id : llvm::concat<term>(item.group, item.local, counters))
    if (id->kind == op::symbol)
      chosen.set(id, exam.launch.terms.constant(evaluate(id, example.values)));
  const term reached = exam.reaches(each.counters, chosen);
  return exam.is_impossible(conjoin(exam.launch.terms, exam.launch.facts) &&
                            !(reached && chosen(each.guard) && equal(chosen(value), bound)));
}

/// Narrows the limits so that `value`, or its negative, stays at most `most`.
void limit(examination &exam, const obligation &each, term value, wide most, std::map<unsigned, interval> &limits) {
  if (exam.known.at(each).is_at_most(value, most))
    return;
  // What is established after an earlier operation would give the type's own limit as a bound.
  const term_list bounds =
      estimator(known_under(exam.launch, {}, each.guard)).launch_bounds(value).value_or(term_list());
  for (const term bound : bounds) {
    const polynomial sum(bound);
    if (sum.parts.size() != 1 || bound->range.high <= most || !is_attained(exam, each, value, bound, bounds))
      continue;
    const auto [argument, factor] = sum.parts.front();
    const wide end = floor_divide(most - sum.constant, magnitude(factor));
    for (const auto [index, passed] : llvm::enumerate(exam.on.arguments))
      if (passed == argument)
        limits[index] = intersection(limits[index], factor > 0 ? interval{.high = end} : interval{.low = -end});
  }
}

} // namespace

std::vector<argument_limit> limits_of(const ir::kernel &kernel, const launch &known) {
  const auto is_fixed = [](const std::optional<expression> &extent) {
    return extent && extent->what == expression::kind::constant && extent->value > 0;
  };
  if (known.unknowns.empty() || !llvm::all_of(known.groups, is_fixed) || !llvm::all_of(known.items, is_fixed))
    return {};
  examination exam(kernel, known);
  std::map<unsigned, interval> limits;
  for (const obligation &each : exam.run.obligations) {
    if (each.kind != hazard::overflow || each.value->is_opaque || each.guard->is_opaque)
      continue;
    limit(exam, each, each.value, each.allowed.high, limits);
    limit(exam, each, -each.value, -each.allowed.low, limits);
  }
  std::vector<argument_limit> found;
  for (const auto &[parameter, allowed] : limits)
    if (const interval range = intersection(allowed, interval::of_word(8 * kernel.parameters[parameter].size, true));
        !range.is_empty() && kernel.parameters[parameter].is_signed)
      found.push_back({parameter, static_cast<std::int64_t>(range.low), static_cast<std::int64_t>(range.high)});
  return exam.run.gap || exam.launch.terms.is_spoiled() ? std::vector<argument_limit>() : found;
}

} // namespace sheath::verify
