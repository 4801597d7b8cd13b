#include "verify/conduct/parts.hpp"
#include "verify/trace/names.hpp"

namespace sheath::verify {
namespace {

constexpr unsigned most_easy_questions = 120;
constexpr unsigned most_hard_questions = 3;

trace trace_exactly(const subject &on) {
  on.launch.may_limit_sizes = false;
  return explore(on.kernel, on.launch, on.arguments, {.trusts_shared_reads = false, .with_obligations = true});
}

} // namespace

examination::examination(const ir::kernel &kernel, const verify::launch &given)
    : launch(kernel, given, assuming::defaults), on{kernel, launch, launch.bind(kernel, given)},
      run(trace_exactly(on)) {}

bool examination::is_impossible(term question) {
  if (question->is_false() || ++easy_questions_ > most_easy_questions)
    return question->is_false();
  const answer quick = launch.oracle.solve_linear(question).is;
  if (quick != answer::undecided || hard_questions_ >= most_hard_questions)
    return quick == answer::impossible;
  const bool is_refuted = launch.oracle.refutes(question);
  hard_questions_ += is_refuted ? 0 : 1;
  return is_refuted;
}

bool examination::holds(const moment &when, term claim) {
  return claim->is_true() || known.at(when).proves(claim) || is_impossible(question_against(when, claim));
}

bool examination::surely_happens(term question, term core) {
  return !core->is_opaque && !is_approximate(launch, core) && easy_questions_++ <= most_easy_questions &&
         launch.oracle.solve_linear(question).is == answer::possible;
}

term examination::reaches(llvm::ArrayRef<term> counters, const substitution &chosen) {
  term_list claims;
  for (const term counter : counters) {
    const auto loop = llvm::find_if(
        run.loop_runs, [&](const loop_run &each) { return !each.unrolled && each.counters.back() == counter; });
    const term wanted = substitution(chosen)(counter);
    // It stands for each earlier iteration, because the claim is proved for all of its values.
    const term earlier = launch.new_counter(counter->range);
    substitution then = chosen;
    then.set(counter, earlier);
    claims.append({within(wanted, counter->range), implies(earlier < wanted, then(loop->guard))});
  }
  return conjoin(launch.terms, claims);
}

void examination::renew_budget() {
  launch.oracle.renew_budget();
  easy_questions_ = hard_questions_ = 0;
}

void add_range(byte_ranges &ranges, host::byte_range more) {
  if (more.begin >= more.end)
    return;
  llvm::erase_if(ranges, [&](const host::byte_range &each) {
    const bool meets = each.begin <= more.end && more.begin <= each.end;
    if (meets)
      more = {std::min(each.begin, more.begin), std::max(each.end, more.end)};
    return meets;
  });
  ranges.insert(llvm::lower_bound(ranges, more), more);
}

conduct examine(const ir::kernel &kernel, const launch &known) {
  examination exam(kernel, known);
  conduct found;
  std::optional<unmodelled> gap = exam.run.gap;
  for (const auto part : {check_arithmetic, check_masks, bound_loops, follow_writes}) {
    exam.renew_budget();
    if (!gap)
      part(exam, found);
  }
  if (!gap && exam.launch.terms.is_spoiled())
    gap = {.what = "arithmetic on numbers this large"};
  return gap ? conduct{.gap = gap_finding(*gap, kernel)} : found;
}

} // namespace sheath::verify
