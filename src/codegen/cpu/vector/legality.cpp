#include "codegen/cpu/vector/legality.hpp"

#include "codegen/cpu/pipes.hpp"
#include "codegen/cpu/traps.hpp"
#include "codegen/cpu/waits.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::cpu {
namespace {

constexpr unsigned most_instructions = 20'000;
constexpr std::uint64_t most_private_bytes = 32 << 10;

bool is_element(const llvm::Type *type) {
  const unsigned bits = type->getScalarSizeInBits();
  return type->isPointerTy() || ((type->isIntegerTy() || type->isFloatingPointTy()) && bits <= 128);
}

/// Only such values can be laid out as an array of lanes.
bool is_whole_element(const llvm::Type *type) {
  const unsigned bits = type->getScalarSizeInBits();
  return is_element(type) && (bits <= 1 || (bits >= 8 && llvm::isPowerOf2_32(bits)));
}

bool has_vector_form(const llvm::Instruction &instruction, const shapes &known) {
  const auto is_uniform = [&](const llvm::Value *value) { return known.of(value).is_uniform(); };
  if (instruction.isTerminator())
    return llvm::isa<llvm::BranchInst, llvm::ReturnInst, llvm::UnreachableInst>(instruction);
  if (is_uniform(&instruction) && llvm::all_of(instruction.operands(), is_uniform) &&
      (!instruction.getType()->isVoidTy() || llvm::isa<llvm::StoreInst>(instruction)))
    return true;
  if (llvm::isa<llvm::ExtractValueInst>(instruction))
    return true; // its structure has been checked
  const bool may_go_by_lane =
      instruction.mayReadOrWriteMemory() || instruction.isIntDivRem() || llvm::isa<llvm::CallInst>(instruction);
  const auto fits = may_go_by_lane ? is_whole_element : is_element;
  const llvm::Type *type = instruction.getType();
  const bool result_fits = type->isStructTy() ? llvm::isa<llvm::CallInst, llvm::AtomicCmpXchgInst>(instruction) &&
                                                    llvm::all_of(type->subtypes(), fits)
                                              : type->isVoidTy() || fits(type);
  return result_fits &&
         llvm::all_of(instruction.operands(), [&](const llvm::Value *operand) { return fits(operand->getType()); });
}

/// Pending lanes run after the wait, where work-items by themselves would run before it ended. That must not show: they
/// must not be on their way to a wait of the same kind, nor to a write that a barrier would order.
/// What leads straight to the end of the program, as a failed assertion does, may come late.
bool holds_back_nothing(const llvm::CallInst &wait, const schedule &order) {
  const std::optional<abi::wait_kind> kind = wait_of(wait);
  const bool orders_memory = kind == abi::wait_kind::barrier || kind == abi::wait_kind::sub_group_barrier;
  const auto matters = [&](const llvm::Instruction &instruction) {
    const std::optional<abi::wait_kind> other = wait_of(instruction);
    if (other)
      return other == kind || kind == abi::wait_kind::barrier;
    return orders_memory && instruction.mayWriteToMemory() && trap_condition(instruction) == nullptr;
  };
  llvm::df_iterator_default_set<llvm::BasicBlock *> seen;
  for (llvm::BasicBlock *pending : order.pending_during(wait.getParent()))
    for (const llvm::BasicBlock *block : llvm::depth_first_ext(pending, seen))
      if (!llvm::isa<llvm::UnreachableInst>(block->getTerminator()) && llvm::any_of(*block, matters))
        return false;
  return true;
}

} // namespace

bool is_candidate(llvm::Function &item) {
  std::uint64_t private_bytes = 0;
  for (const llvm::Instruction &instruction : llvm::instructions(item)) {
    const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (wait_of(instruction) >= abi::wait_kind::gathering || (variable != nullptr && !variable->isStaticAlloca()))
      return false;
    if (variable != nullptr)
      private_bytes += variable->getAllocationSize(item.getDataLayout())->getFixedValue();
  }
  const llvm::DominatorTree dominators(item);
  llvm::ReversePostOrderTraversal<const llvm::Function *> blocks(&item);
  return !had_pipes(item) && private_bytes <= most_private_bytes && item.getInstructionCount() <= most_instructions &&
         !llvm::containsIrreducibleCFG<const llvm::BasicBlock *>(blocks, llvm::LoopInfo(dominators));
}

bool can_run_in_lock_step(llvm::Function &item, const schedule &order, const shapes &known) {
  return llvm::all_of(llvm::instructions(item), [&](const auto &each) { return has_vector_form(each, known); }) &&
         llvm::all_of(waits_of(item), [&](const llvm::CallInst *wait) { return holds_back_nothing(*wait, order); });
}

} // namespace sheath::codegen::cpu
