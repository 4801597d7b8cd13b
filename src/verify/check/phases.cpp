#include "verify/check/phases.hpp"

#include "ir/builtins.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

bool advances(const llvm::Instruction &instruction, clock kind) {
  if (ir::builtin_of(instruction) != ir::builtin::barrier)
    return false;
  const auto *fences = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(0));
  return fences != nullptr &&
         (fences->getZExtValue() & (kind == local_clock ? abi::fence_local : abi::fence_global)) != 0;
}

/// Whether some path leads from an instruction to the next iteration of a loop, with no barrier on it.
bool may_end_iteration(const llvm::Instruction &from, const llvm::Loop &loop, clock kind) {
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> seen;
  llvm::SmallVector<const llvm::Instruction *> pending{&from};
  while (!pending.empty()) {
    const llvm::Instruction *start = pending.pop_back_val();
    if (std::any_of(start->getIterator(), start->getParent()->end(),
                    [&](const llvm::Instruction &each) { return advances(each, kind); }))
      continue;
    for (const llvm::BasicBlock *next : llvm::successors(start->getParent())) {
      if (next == loop.getHeader())
        return true;
      if (loop.contains(next) && seen.insert(next).second)
        pending.push_back(&next->front());
    }
  }
  return false;
}

using view = llvm::function_ref<term(term)>;

/// An uneven loop's phases have no closed form. But an access in one iteration shares a phase with one in a later
/// iteration, or after the loop, only if it is in its iteration's last phase and the other is in its first.
term across_iterations(const trace &run, const uneven_loop &loop, std::size_t inside, view of_inside, std::size_t other,
                       view of_other) {
  const access &early = run.accesses[inside], &late = run.accesses[other];
  term_store &terms = *early.guard->store;
  const std::size_t depth = loop.outer_counters.size();
  if (inside < loop.first_access || inside >= loop.end_access || other < loop.first_access ||
      late.counters.size() < depth ||
      !llvm::equal(llvm::ArrayRef(late.counters).take_front(depth), loop.outer_counters))
    return terms.truth(true);
  term is_same_run = terms.truth(true);
  for (const term counter : loop.outer_counters)
    is_same_run = is_same_run && equal(of_inside(counter), of_other(counter));
  const uneven_loop::iteration &later = other < loop.end_access ? loop.any : loop.last;
  const term distance = of_other(later.counter) - of_inside(loop.any.counter);
  const term may_meet = terms.truth(may_end_iteration(*early.at, *loop.loop, loop.kind)) &&
                        of_other(late.phase[loop.kind] <= later.first_phase) &&
                        (loop.always_advances ? distance <= 1 : terms.truth(true));
  return implies(is_same_run,
                 implies(distance >= 1, may_meet) && (other < loop.end_access ? terms.truth(true) : distance >= 0));
}

/// The condition that an access comes at or after a position. Both work-items run the same iterations.
term has_passed(const trace &run, std::size_t index, view of_access, const position &point, view of_point) {
  const access &made = run.accesses[index];
  term is_later = made.guard->store->truth(index >= point.accesses);
  const auto shared = llvm::make_range(made.counters.begin(), std::ranges::mismatch(made.counters, point.counters).in1);
  for (const term counter : llvm::reverse(shared))
    is_later = of_point(counter) < of_access(counter) || (equal(of_point(counter), of_access(counter)) && is_later);
  return is_later;
}

/// The condition that access `other` does not wait for the copy that access `copying` is part of.
term before_completion(const trace &run, std::size_t copying, view of_copy, std::size_t other, view of_other) {
  const std::optional<position> &wait = run.copies[*run.accesses[copying].copy].completion;
  return wait ? !has_passed(run, other, of_other, *wait, of_copy) : run.accesses[other].guard->store->truth(true);
}

/// Devices differ in whether a wait shows a copy to every work-item, so only a barrier after it is relied on.
term while_copying(const trace &run, std::size_t copying, view of_copy, std::size_t other, view of_other,
                   term same_phase) {
  const async_copy &copy = run.copies[*run.accesses[copying].copy];
  const clock kind = run.accesses[copying].target->space == memory::local ? local_clock : global_clock;
  term is_under_way = before_completion(run, copying, of_copy, other, of_other);
  if (copy.completion)
    is_under_way = is_under_way || of_other(run.accesses[other].phase[kind]) <= of_copy(copy.last_phase[kind]);
  const term is_after_start = has_passed(run, other, of_other, {run.accesses[copying].counters, copying}, of_copy);
  return is_under_way && (same_phase || is_after_start);
}

} // namespace

term during_copy(const trace &run, pairing &pair, std::size_t a, std::size_t b, term same_phase) {
  const auto mine = [](term value) { return value; };
  const auto theirs = [&](term value) { return pair.theirs(value); };
  const access &first = run.accesses[a], &second = run.accesses[b];
  if (!second.copy)
    return while_copying(run, a, mine, b, theirs, same_phase);
  if (!first.copy)
    return while_copying(run, b, theirs, a, mine, same_phase);
  term is_one_copy = same_phase->store->truth(first.copy == second.copy);
  for (const term counter : first.counters)
    is_one_copy = is_one_copy && equal(counter, theirs(counter));
  return !is_one_copy && before_completion(run, a, mine, b, theirs) && before_completion(run, b, theirs, a, mine);
}

term in_same_phase(const trace &run, pairing &pair, std::size_t a, std::size_t b, clock kind) {
  term same = equal(run.accesses[a].phase[kind], pair.theirs(run.accesses[b].phase[kind]));
  const auto mine = [](term value) { return value; };
  const auto theirs = [&](term value) { return pair.theirs(value); };
  for (const uneven_loop &loop : run.uneven_loops)
    if (loop.kind == kind && !same->is_false())
      same =
          same && across_iterations(run, loop, a, mine, b, theirs) && across_iterations(run, loop, b, theirs, a, mine);
  return same;
}

} // namespace sheath::verify
