// How often each loop can run.
#include "ir/location.hpp"
#include "verify/conduct/parts.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace sheath::verify {
namespace {

/// A constant from here on is taken to come from the range of a type, which is no bound on a value from memory.
constexpr wide absurd_count = power_of_two(30);

/// The most times that a loop comes round.
std::optional<wide> repeats_of(examination &exam, const loop_run &each) {
  if (each.unrolled || each.guard->is_false())
    return each.unrolled.value_or(0);
  const term counter = each.counters.back();
  const wide last = exam.known.at(each).range(counter).high;
  if (last <= 65536)
    return std::max<wide>(last + 1, 0);
  if (const std::optional<term_list> bounds = exam.known.at(each).launch_bounds(counter);
      bounds && last < power_of_two(61) &&
      llvm::all_of(
          *bounds, [&](term bound) { return evaluate(bound) < absurd_count; }) &&
      (!each.guard->is_opaque || last < absurd_count ||
       llvm::none_of(*bounds, [](term bound) { return bound->is_constant(); })))
    return last + 1;
  // A loop that cannot go on from some iteration never gets past it.
  std::optional<wide> best;
  for (const wide stop : {65536, 1024, 32}) {
    if (!counter->range.contains(stop) || !exam.holds(each, !equal(counter, stop)))
      break;
    best = stop;
  }
  return best;
}

bool reads_global_memory(const examination &exam, const llvm::Instruction &instruction) {
  return llvm::any_of(exam.run.accesses, [&](const access &each) {
    return each.at == &instruction && (each.target->space == memory::global || each.target->space == memory::anywhere);
  });
}

/// Whether a way out of the loop depends on a read that gives something new only if another work-item writes.
bool polls(const examination &exam, const llvm::Loop &loop) {
  llvm::SmallVector<llvm::BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  llvm::SetVector<const llvm::Value *> deciders;
  for (const llvm::BasicBlock *each : exits)
    deciders.insert(each->getTerminator());
  for (std::size_t index = 0; index < deciders.size(); ++index) {
    const auto *each = llvm::dyn_cast<llvm::Instruction>(deciders[index]);
    if (each == nullptr || !loop.contains(each))
      continue;
    deciders.insert_range(each->operand_values());
    // One that expects a value which it has read is a retry, and goes on as soon as no other work-item interferes.
    const auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(each);
    if (!llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(each) ||
        (exchange != nullptr && !loop.isLoopInvariant(exchange->getCompareOperand())))
      continue;
    const auto stays = [&](const access &other) {
      return other.at != each || other.counters.empty() || !subterms(other.offset).contains(other.counters.back());
    };
    const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(each);
    const auto *amount = update != nullptr ? llvm::dyn_cast<llvm::Constant>(update->getValOperand()) : nullptr;
    const bool is_watch = update != nullptr ? update->getOperation() == llvm::AtomicRMWInst::Xchg ||
                                                  (amount != nullptr && amount->isNullValue())
                                            : each->isAtomic() || each->isVolatile();
    if (is_watch && reads_global_memory(exam, *each) && llvm::all_of(exam.run.accesses, stays) &&
        (exchange != nullptr || llvm::none_of(deciders, llvm::IsaPred<llvm::AtomicCmpXchgInst>)))
      return true;
  }
  return false;
}

/// A loop that was inlined from a library has the place of the user's call in its instructions only.
report::location place_of(const llvm::Loop &loop, const ir::kernel &kernel) {
  report::location start = ir::location_of(loop.getStartLoc());
  for (const llvm::BasicBlock *block : loop.blocks())
    if (start.line != 0 && verify::place_of(block->getTerminator(), kernel).file == start.file)
      return start;
  return verify::place_of(loop.getHeader()->getTerminator(), kernel);
}

} // namespace

void bound_loops(examination &exam, conduct &found) {
  llvm::MapVector<const llvm::Loop *, loop_limit> limits;
  for (const loop_run &each : exam.run.loop_runs) {
    const llvm::Loop &loop = *each.loop;
    loop_limit &limit = limits.try_emplace(&loop, loop_limit{place_of(loop, exam.on.kernel), 0}).first->second;
    if (!limit.rounds)
      continue;
    const bool tests_first = loop.isLoopExiting(loop.getHeader()) && !loop.isLoopLatch(loop.getHeader());
    if (const std::optional<wide> repeats = repeats_of(exam, each))
      limit.rounds = std::max<std::uint64_t>(*limit.rounds, *repeats + (tests_first ? 0 : 1));
    else
      limit = {limit.where, std::nullopt, each.counts, polls(exam, loop)};
  }
  llvm::append_range(found.loops, llvm::make_second_range(limits));
}

} // namespace sheath::verify
