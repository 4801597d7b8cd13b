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

} // namespace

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
