// A work-item that fails a check ends at once, even if it holds a lock or was to set a flag.
#include "codegen/guards/gpu_checks.hpp"
#include "codegen/loop_analyses.hpp"
#include "ir/builtins.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::guards {
namespace {

constexpr unsigned rounds_between_polls = 1024;

/// The record of a failure is across the bus, where the reads of a whole GPU would queue for milliseconds. So a poll
/// reads it only once this word of the GPU's own memory says that a check has ever failed.
constexpr llvm::StringLiteral alarm_name = "sheath_alarm";

bool sees_others(const llvm::Instruction &instruction) {
  const std::optional<ir::builtin> which = ir::builtin_of(instruction);
  return (which && *which >= ir::builtin::barrier && *which <= ir::builtin::ballot) ||
         ((instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty());
}

/// Whether a loop's length follows from the arguments and the ids alone, as that of a grid-stride loop does.
bool keeps_its_own_pace(const llvm::Loop &loop, const llvm::DominatorTree &dominators) {
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  llvm::SetVector<const llvm::Value *> sources;
  for (const llvm::BasicBlock *block : exiting) {
    if (loop.getLoopLatch() == nullptr || !dominators.dominates(block, loop.getLoopLatch()))
      return false;
    sources.insert(block->getTerminator());
  }
  for (std::size_t next = 0; next < sources.size(); ++next) {
    const auto *step = llvm::dyn_cast<llvm::Instruction>(sources[next]);
    if (step == nullptr)
      continue;
    const bool is_chosen =
        llvm::isa<llvm::PHINode>(step) && loop.contains(step) && step->getParent() != loop.getHeader();
    if (is_chosen || step->mayReadOrWriteMemory() || sees_others(*step))
      return false;
    sources.insert_range(step->operand_values());
  }
  return !exiting.empty();
}

bool may_wait(const llvm::Loop &loop, loop_analyses &known) {
  return llvm::any_of(loop.blocks(), [](const llvm::BasicBlock *block) { return llvm::any_of(*block, sees_others); }) &&
         !keeps_its_own_pace(loop, known.dominators) &&
         llvm::isa<llvm::SCEVCouldNotCompute>(known.evolution.getSymbolicMaxBackedgeTakenCount(&loop));
}

/// The last instruction of each cycle that may wait. One that is made of jumps always may.
llvm::SetVector<llvm::Instruction *> places_to_poll(llvm::Function &kernel) {
  loop_analyses known(kernel);
  llvm::SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> back_edges;
  llvm::FindFunctionBackedges(kernel, back_edges);
  llvm::SetVector<llvm::Instruction *> places;
  for (const auto [from, to] : back_edges)
    if (!known.dominators.dominates(to, from) || may_wait(*known.loops.getLoopFor(to), known))
      places.insert(const_cast<llvm::Instruction *>(from->getTerminator()));
  return places;
}

llvm::Constant *alarm_of(llvm::Module &module) {
  llvm::Type *type = llvm::Type::getInt32Ty(module.getContext());
  return module.getOrInsertGlobal(alarm_name, type, [&] {
    return new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                    llvm::Constant::getNullValue(type), alarm_name, nullptr,
                                    llvm::GlobalValue::NotThreadLocal, ir::space::global, true);
  });
}

void poll_at(llvm::Instruction &place, header_parameters header) {
  llvm::IRBuilder<> builder(place.getContext());
  const auto go_on_if = [&](llvm::Value *condition, bool ends) {
    builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), ends));
  };
  llvm::Type *word = builder.getInt32Ty();
  builder.SetInsertPointPastAllocas(place.getFunction());
  llvm::Value *counter = builder.CreateAlloca(word);
  builder.CreateStore(builder.getInt32(0), counter);

  builder.SetInsertPoint(&place);
  llvm::Value *round = builder.CreateAdd(builder.CreateLoad(word, counter), builder.getInt32(1));
  builder.CreateStore(round, counter);
  go_on_if(builder.CreateIsNull(builder.CreateAnd(round, rounds_between_polls - 1)), false);
  go_on_if(builder.CreateIsNotNull(builder.CreateLoad(word, alarm_of(*place.getModule()), true)), false);
  llvm::Value *abandoned =
      builder.CreatePtrAdd(builder.CreateIntToPtr(header.record, builder.getPtrTy(ir::space::global)),
                           builder.getInt64(offsetof(abi::failed_check, abandoned)));
  go_on_if(builder.CreateICmpEQ(builder.CreateLoad(builder.getInt64Ty(), abandoned, true), header.code), true);
  llvm::Instruction &end = *builder.GetInsertPoint();
  builder.CreateRetVoid();
  end.eraseFromParent();
}

} // namespace

void add_polls(llvm::Function &kernel, const kernel_guards &guarded) {
  for (llvm::Instruction *place : places_to_poll(kernel))
    poll_at(*place, header_of(kernel, guarded.pointers.size()));
}

void wake_polls(llvm::IRBuilder<> &builder) {
  if (llvm::GlobalVariable *alarm = builder.GetInsertBlock()->getModule()->getNamedGlobal(alarm_name))
    builder.CreateStore(builder.getInt32(1), alarm, true);
}

} // namespace sheath::codegen::guards
