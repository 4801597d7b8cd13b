#include "verify/check/permission.hpp"

#include "verify/term/estimator.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

void find_premises(world &launch, const trace &run, permission &of) {
  if (of.premise.exists())
    return;
  const access &source = *of.source;
  term_list subjects{source.offset, source.bytes};
  subjects.append(source.phase.begin(), source.phase.end());
  of.premise = premise_of(launch, run, source, subjects);
  term_list tests = conjuncts_of(of.premise);
  if (llvm::none_of(subjects, [](term part) { return part->is_opaque; }))
    llvm::erase_if(tests, [](term test) { return test->is_opaque; });
  of.rough_premise = conjoin(launch.terms, tests);
}

} // namespace

std::vector<permission> permissions_of(const trace &run) {
  std::vector<permission> found;
  llvm::DenseSet<std::tuple<const region *, term, term, term, term, term, term, term, int, const llvm::Instruction *>>
      seen;
  for (const auto &[index, each] : llvm::enumerate(run.accesses)) {
    if (each.target->space == memory::own || each.target->space == memory::constant)
      continue;
    // In an uneven loop, an access's place in the code tells which phases it may share.
    const llvm::Instruction *place = run.uneven_loops.empty() ? nullptr : each.at;
    const int kind = static_cast<int>(each.kind) * 8 + static_cast<int>(each.scope);
    if (seen.insert({each.target, each.guard, each.offset, each.bytes, each.phase[0], each.phase[1], each.phase[2],
                     each.stored, kind, place})
            .second ||
        !run.copies.empty())
      found.push_back({&each, index, {each.offset->range.low, (each.offset + each.bytes)->range.high - 1}});
  }
  return found;
}

bool may_overlap(const permission &a, const permission &b) {
  const region *first = a.source->target, *second = b.source->target;
  if (first != second)
    return first->space == memory::anywhere || second->space == memory::anywhere;
  return !intersection(a.bytes, b.bytes).is_empty();
}

term overlap(const access &a, const access &b, pairing &pair) {
  if (a.target != b.target)
    return a.offset->store->truth(true);
  const term distance = a.offset - pair.theirs(b.offset);
  return distance < pair.theirs(b.bytes) && -distance < a.bytes;
}

term open_question(world &launch, const trace &run_of_a, permission &a, const trace &run_of_b, permission &b,
                   pairing &pair, term clash) {
  if (clash->is_false())
    return {};
  find_premises(launch, run_of_a, a);
  find_premises(launch, run_of_b, b);
  const auto question = [&](term mine, term theirs) {
    return conjoin(launch.terms, {clash, pair.is_pair, pair.mine(mine), pair.theirs(theirs)});
  };
  if (launch.oracle.solve_linear(question(a.rough_premise, b.rough_premise)).is == answer::impossible)
    return {};
  const term whole = question(a.premise, b.premise);
  return launch.oracle.refutes(whole) ? term() : whole;
}

} // namespace sheath::verify
