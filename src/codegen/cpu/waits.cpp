#include "codegen/cpu/waits.hpp"

#include "ir/builtins.hpp"
#include "ir/calls.hpp"
#include "ir/lower.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::cpu {
namespace {

constexpr llvm::StringLiteral turn_name = "__sheath_next_turn";

const llvm::Value *without_bit_casts(const llvm::Value *value) {
  while (const auto *cast = llvm::dyn_cast<llvm::BitCastInst>(value))
    value = cast->getOperand(0);
  return value;
}

/// Whether `value`, in a later iteration of `loop`, is what the exchange's address has lately held.
bool is_fresh(const llvm::Value *value, const llvm::AtomicCmpXchgInst &exchange, const llvm::Loop &loop) {
  value = without_bit_casts(value);
  const auto *phi = llvm::dyn_cast<llvm::PHINode>(value);
  if (phi != nullptr && phi->getParent() == loop.getHeader())
    value = without_bit_casts(phi->getIncomingValueForBlock(loop.getLoopLatch()));
  if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(value))
    return loop.contains(load) && load->getPointerOperand() == exchange.getPointerOperand();
  using namespace llvm::PatternMatch;
  return match(value, m_ExtractValue<0>(m_Specific(&exchange)));
}

/// The exchange that has succeeded whenever `condition` has the value `outcome`, and only then.
const llvm::AtomicCmpXchgInst *succeeded_exchange(llvm::Value *condition, bool outcome) {
  using namespace llvm::PatternMatch;
  llvm::Value *source = nullptr;
  llvm::Value *expected = nullptr;
  llvm::CmpPredicate relation;
  if (match(condition, m_ExtractValue<1>(m_Value(source))))
    return outcome ? llvm::dyn_cast<llvm::AtomicCmpXchgInst>(source) : nullptr;
  if (!match(condition, m_c_ICmp(relation, m_ExtractValue<0>(m_Value(source)), m_Value(expected))))
    return nullptr;
  const auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(source);
  const bool tests_success = exchange != nullptr && exchange->getCompareOperand() == expected &&
                             relation == (outcome ? llvm::CmpInst::ICMP_EQ : llvm::CmpInst::ICMP_NE);
  return tests_success ? exchange : nullptr;
}

/// Whether the loop repeats only when a compare-exchange with a fresh value fails. It then ends without anyone's help.
bool is_retry_loop(const llvm::Loop &loop, const llvm::DominatorTree &dominators) {
  if (loop.getLoopLatch() == nullptr)
    return false;
  return llvm::any_of(loop.blocks(), [&](llvm::BasicBlock *block) {
    const auto *branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    if (branch == nullptr || !loop.isLoopExiting(block) || !dominators.dominates(block, loop.getLoopLatch()))
      return false;
    const auto *exchange = succeeded_exchange(branch->getCondition(), !loop.contains(branch->getSuccessor(0)));
    return exchange != nullptr && loop.contains(exchange) && is_fresh(exchange->getCompareOperand(), *exchange, loop);
  });
}

/// Whether leaving the loop may depend, through data or control, on something that it observes of others.
bool exit_depends_on_others(const llvm::Loop &loop, const llvm::DominatorTree &dominators) {
  llvm::SetVector<const llvm::Instruction *> slice;
  const auto add = [&](const llvm::Value *value) {
    if (const auto *source = llvm::dyn_cast<llvm::Instruction>(value); source != nullptr && loop.contains(source))
      slice.insert(source);
  };
  const auto add_stored_values = [&] {
    for (const llvm::BasicBlock *block : loop.blocks())
      for (const llvm::Instruction &instruction : *block)
        if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
          add(store->getValueOperand());
  };
  const auto add_every_branch = [&] {
    for (const llvm::BasicBlock *block : loop.blocks())
      slice.insert(block->getTerminator());
  };
  for (const llvm::BasicBlock *block : loop.blocks()) {
    if (!loop.isLoopExiting(block))
      continue;
    slice.insert(block->getTerminator());
    if (loop.getLoopLatch() == nullptr || !dominators.dominates(block, loop.getLoopLatch()))
      add_every_branch();
  }
  for (std::size_t next = 0; next < slice.size();) {
    const llvm::Instruction *step = slice[next++]; // the slice grows meanwhile
    const llvm::Value *address = llvm::getLoadStorePointerOperand(step);
    if (observes_others(*step) ||
        (address != nullptr && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address))))
      return true;
    if (address != nullptr)
      add_stored_values();
    if (llvm::isa<llvm::PHINode>(step) && step->getParent() != loop.getHeader())
      add_every_branch();
    llvm::for_each(step->operand_values(), add);
  }
  return false;
}

bool may_spin(const llvm::Loop &loop, const llvm::DominatorTree &dominators) {
  const auto has_observer = [](const llvm::BasicBlock *block) { return llvm::any_of(*block, observes_others); };
  return llvm::any_of(loop.blocks(), has_observer) && !is_retry_loop(loop, dominators) &&
         exit_depends_on_others(loop, dominators);
}

} // namespace

std::optional<abi::wait_kind> wait_of(const llvm::Instruction &instruction) {
  if (ir::callee_name(instruction) == turn_name)
    return abi::wait_kind::turn;
  if (ir::asks_for_active_lanes(instruction))
    return abi::wait_kind::gathering;
  switch (ir::builtin_of(instruction).value_or(ir::builtin::lane)) {
  case ir::builtin::barrier:
    return abi::wait_kind::barrier;
  case ir::builtin::sub_group_barrier:
    return abi::wait_kind::sub_group_barrier;
  case ir::builtin::shuffle:
    return abi::wait_kind::shuffle;
  case ir::builtin::ballot:
    return abi::wait_kind::ballot;
  default:
    return std::nullopt;
  }
}

std::vector<llvm::CallInst *> waits_of(llvm::Function &function) {
  std::vector<llvm::CallInst *> waits;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (wait_of(instruction))
      waits.push_back(llvm::cast<llvm::CallInst>(&instruction));
  return waits;
}

bool observes_others(const llvm::Instruction &instruction) {
  return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty();
}

void mark_spin_loops(llvm::Function &function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  // Each edge that closes a cycle counts, since one made of jumps need not be a loop in LLVM's sense.
  llvm::SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> back_edges;
  llvm::FindFunctionBackedges(function, back_edges);
  llvm::erase_if(back_edges, [&](auto edge) {
    if (dominators.dominates(edge.second, edge.first))
      return !may_spin(*loops.getLoopFor(edge.second), dominators);
    return llvm::none_of(llvm::instructions(function), observes_others);
  });
  for (const auto [from, to] : back_edges) {
    llvm::BasicBlock *edge = llvm::SplitEdge(const_cast<llvm::BasicBlock *>(from), const_cast<llvm::BasicBlock *>(to));
    llvm::IRBuilder<> builder(edge->getTerminator());
    llvm::CallInst *turn =
        builder.CreateCall(function.getParent()->getOrInsertFunction(turn_name, builder.getVoidTy()));
    turn->setDoesNotThrow();
    turn->setConvergent();
  }
}

} // namespace sheath::codegen::cpu
