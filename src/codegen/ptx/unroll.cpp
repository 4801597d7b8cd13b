// A work-item waits hundreds of cycles for a load, unless others are already under way. LLVM sizes its unrolling for
// processors that look ahead by themselves, so a loop that only gathers values would wait on every few of them.
#include "codegen/loop_analyses.hpp"
#include "codegen/ptx/passes.hpp"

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

} // namespace

void unroll_gathering_loops(llvm::Function &entry) {
  loop_analyses of(entry);
  for (llvm::Loop *loop : of.loops.getLoopsInPreorder()) {
    const unsigned rounds = of.evolution.getSmallConstantTripCount(loop);
    if (loop->getNumBlocks() != 1 || rounds == 0 || llvm::hasUnrollTransformation(loop) != llvm::TM_Unspecified)
      continue;
    if (const unsigned count = unroll_count(*loop, rounds); count > 8) {
      llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
      entry.addFnAttr("nvvm.maxntid", largest_group);
      entry.addFnAttr("nvvm.minctasm", "1");
    }
  }
}

} // namespace sheath::codegen::ptx
