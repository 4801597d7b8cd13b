// A work-item waits hundreds of cycles for a load, unless others are already under way. LLVM sizes its unrolling for
// processors that look ahead by themselves, so a loop that only gathers values would wait on every few of them.
#include "codegen/guards/guards.hpp"
#include "codegen/loop_analyses.hpp"
#include "codegen/ptx/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace sheath::codegen::ptx {
namespace {

constexpr unsigned most_loads = 100;
constexpr unsigned most_instructions = 1600;

/// Each load under way holds a register, and ptxas spends those only if it knows that groups are small. The variant
/// then cannot run larger groups, which take the fall-back.
constexpr llvm::StringRef largest_group = "256";

/// How many rounds of a loop to run as one; it divides `rounds`.
unsigned unroll_count(const llvm::Loop &loop, unsigned rounds) {
  unsigned loads = 0;
  for (const llvm::Instruction &instruction : *loop.getHeader()) {
    if (instruction.mayHaveSideEffects())
      return 1;
    loads += instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load);
  }
  if (loads == 0)
    return 1;
  const unsigned most = std::min<unsigned>(most_loads / loads, most_instructions / loop.getHeader()->size());
  // A multiple of eight keeps neighbouring loads aligned, so that they can become one.
  for (const unsigned step : {8, 1})
    for (unsigned count = most / step * step; count > 1; count -= step)
      if (rounds % count == 0 && (step == 1 || 2 * count > most))
        return count;
  return 1;
}

/// Whether some load of the loop may differ between work-items. Others come from the cache at once.
bool has_own_loads(const llvm::Loop &loop) {
  llvm::SetVector<const llvm::Value *> sources;
  for (const llvm::Instruction &instruction : *loop.getHeader())
    if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      sources.insert(load->getPointerOperand());
  for (std::size_t next = 0; next < sources.size(); ++next)
    if (const auto *step = llvm::dyn_cast<llvm::Instruction>(sources[next]))
      sources.insert_range(step->operand_values());
  return llvm::any_of(sources, llvm::IsaPred<llvm::CallInst>);
}

bool indexes_small_variable(const llvm::Loop &loop, const llvm::Instruction &instruction) {
  constexpr std::uint64_t most_bytes = 512;
  const llvm::Value *address = llvm::getLoadStorePointerOperand(&instruction);
  if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction))
    address = llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(copy->getDest())) ? copy->getRawDest()
                                                                                      : copy->getRawSource();
  const auto *variable =
      address != nullptr ? llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address)) : nullptr;
  return variable != nullptr && variable->isStaticAlloca() && !loop.isLoopInvariant(address) &&
         *variable->getAllocationSize(variable->getDataLayout()) <= most_bytes;
}

/// The instructions of a loop nest once it is gone. A call of a maths function stands for many.
std::uint64_t unrolled_size(const llvm::Loop &loop, loop_analyses &of) {
  constexpr std::uint64_t call_size = 40, too_large = 1 << 20;
  const unsigned rounds = of.evolution.getSmallConstantTripCount(&loop);
  std::uint64_t size = 0;
  for (const llvm::Loop *inner : loop)
    size += unrolled_size(*inner, of);
  for (const llvm::BasicBlock *block : loop.blocks())
    if (of.loops.getLoopFor(block) == &loop)
      for (const llvm::Instruction &each : *block)
        size += llvm::isa<llvm::CallInst>(each) && !llvm::isa<llvm::IntrinsicInst>(each) ? call_size : 1;
  return rounds == 0 ? too_large : std::min(too_large, size * rounds);
}

/// What one round of an optimised loop does.
struct round_summary {
  unsigned size = 0, far_loads = 0;
  bool is_checked = false, writes = false, may_see_writes = false, meets_others = false;

  explicit round_summary(const llvm::Loop &loop) {
    for (const llvm::BasicBlock *block : loop.blocks())
      for (const llvm::Instruction &each : *block)
        add(each);
  }

  void add(const llvm::Instruction &step) {
    constexpr unsigned division_size = 10;
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&step);
    const auto *load = llvm::dyn_cast<llvm::LoadInst>(&step);
    const bool is_far = load != nullptr && !llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(
                                               llvm::getUnderlyingObject(load->getPointerOperand()));
    size += step.isIntDivRem() || step.getOpcode() == llvm::Instruction::FDiv ? division_size : 1;
    far_loads += is_far ? 1 : 0;
    may_see_writes |= is_far && !step.hasMetadata(llvm::LLVMContext::MD_invariant_load);
    meets_others |= call != nullptr && call->isConvergent();
    (guards::is_gpu_check(step) ? is_checked : writes) |= step.mayWriteToMemory();
  }
};

/// How many rounds LLVM has already made one, going by what their number is divided by.
unsigned rounds_joined(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
  const auto *quotient = llvm::dyn_cast<llvm::SCEVUDivExpr>(evolution.getBackedgeTakenCount(&loop));
  const auto *divisor = quotient != nullptr ? llvm::dyn_cast<llvm::SCEVConstant>(quotient->getRHS()) : nullptr;
  return divisor != nullptr && divisor->getAPInt().isPowerOf2() && divisor->getAPInt().ule(8)
             ? divisor->getAPInt().getZExtValue()
             : 1;
}

/// How many rounds of an optimised loop to run as one, so that more of its loads are under way at once.
unsigned rounds_to_overlap(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
  constexpr unsigned most_rounds = 4, enough_loads = 32, largest_body = 320;
  const round_summary round(loop);
  const bool overlaps = round.far_loads != 0 && !(round.writes && round.may_see_writes);
  if (round.meets_others || (!overlaps && !round.is_checked))
    return 1;
  const std::uint64_t rounds = evolution.getSmallConstantTripCount(&loop);
  if (rounds != 0 && overlaps && !round.writes && rounds * round.size <= most_instructions)
    return rounds;
  if (!loop.isLoopExiting(loop.getLoopLatch()))
    return 1;
  const bool is_plain = loop.getNumBlocks() == 1 && !round.is_checked && !round.writes;
  return llvm::bit_floor(std::min({most_rounds / (is_plain ? 1 : rounds_joined(loop, evolution)),
                                   enough_loads / std::max(round.far_loads, 1U), largest_body / round.size}));
}

/// The instructions of a loop nest once the loops that ask for it have been unrolled.
std::uint64_t size_as_asked(const llvm::Loop &loop, loop_analyses &of) {
  std::uint64_t size = 0;
  for (const llvm::Loop *inner : loop)
    size += size_as_asked(*inner, of);
  for (const llvm::BasicBlock *block : loop.blocks())
    size += of.loops.getLoopFor(block) == &loop ? block->size() : 0;
  const bool is_asked = llvm::hasUnrollTransformation(&loop) == llvm::TM_ForcedByUser;
  return std::min<std::uint64_t>(size * std::max(is_asked ? of.evolution.getSmallConstantTripCount(&loop) : 1, 1U),
                                 UINT32_MAX);
}

} // namespace

void keep_large_loops_rolled(llvm::Function &entry) {
  loop_analyses of(entry);
  std::uint64_t size = 0;
  for (const llvm::Loop *nest : of.loops)
    size += size_as_asked(*nest, of);
  if (size > most_instructions)
    for (llvm::Loop *loop : of.loops.getLoopsInPreorder())
      loop->setLoopAlreadyUnrolled();
}

bool unroll_waiting_loops(llvm::Function &entry) {
  loop_analyses of(entry);
  bool has_asked = false;
  for (llvm::Loop *loop : of.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || loop->getLoopLatch() == nullptr || loop->getExitingBlock() == nullptr ||
        llvm::hasUnrollTransformation(loop) != llvm::TM_Unspecified ||
        !of.evolution.hasLoopInvariantBackedgeTakenCount(loop))
      continue;
    if (const unsigned count = rounds_to_overlap(*loop, of.evolution); count > 1) {
      llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
      has_asked = true;
    }
  }
  return has_asked;
}

void unroll_loops_over_variables(llvm::Function &entry) {
  loop_analyses of(entry);
  for (llvm::Loop *loop : of.loops.getLoopsInPreorder()) {
    const auto has_index = [&](const llvm::BasicBlock *block) {
      return llvm::any_of(*block, [&](const llvm::Instruction &each) { return indexes_small_variable(*loop, each); });
    };
    if (llvm::hasUnrollTransformation(loop) == llvm::TM_Unspecified && llvm::any_of(loop->blocks(), has_index) &&
        unrolled_size(*loop, of) <= most_instructions)
      llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", of.evolution.getSmallConstantTripCount(loop));
  }
}

void unroll_gathering_loops(llvm::Function &entry) {
  loop_analyses of(entry);
  for (llvm::Loop *loop : of.loops.getLoopsInPreorder()) {
    const unsigned rounds = of.evolution.getSmallConstantTripCount(loop);
    if (loop->getNumBlocks() != 1 || rounds == 0 || llvm::hasUnrollTransformation(loop) != llvm::TM_Unspecified)
      continue;
    if (const unsigned count = unroll_count(*loop, rounds); count > 8 && has_own_loads(*loop)) {
      llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
      entry.addFnAttr("nvvm.maxntid", largest_group);
      entry.addFnAttr("nvvm.minctasm", "1");
    }
  }
}

} // namespace sheath::codegen::ptx
