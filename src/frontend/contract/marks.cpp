#include "frontend/contract/marks.hpp"

#include "ir/builtins.hpp"
#include "ir/calls.hpp"
#include "ir/normalise.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::frontend::contract {
namespace {

// In the order of `mark`.
constexpr llvm::StringRef names[] = {"enter", "body",  "output", "leave",   "around_barrier", "clause",
                                     "holds", "ghost", "give",   "given",   "variable",       "for_all",
                                     "old",   "share", "length", "geometry"};

std::vector<llvm::CallBase *> marks_in(llvm::Function &function, llvm::function_ref<bool(mark)> is_wanted) {
  std::vector<llvm::CallBase *> found;
  for (llvm::Instruction &each : llvm::instructions(function))
    if (const std::optional<mark> which = mark_of(each); which && is_wanted(*which))
      found.push_back(llvm::cast<llvm::CallBase>(&each));
  return found;
}

bool is_switch(mark which) { return which == mark::clause || which == mark::ghost; }

/// Whether an instruction of a contract does more than compute, read, and write private variables.
bool has_effect(const llvm::Instruction &instruction) {
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      call != nullptr && !llvm::isa<llvm::MemIntrinsic>(call))
    return call->doesNotReturn() || ir::builtin_of(*call) > ir::builtin::lane;
  return llvm::isa<llvm::UnreachableInst>(instruction) || instruction.isAtomic();
}

/// What an instruction writes to, or null.
const llvm::Value *destination_of(const llvm::Instruction &instruction) {
  if (const auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
    return llvm::getUnderlyingObject(bulk->getRawDest(), 0);
  const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  return store != nullptr ? llvm::getUnderlyingObject(store->getPointerOperand(), 0) : nullptr;
}

/// Whether it matters which way a phi is reached, through a contract or around it.
bool depends_on_contract(const llvm::PHINode &phi, const block_set &contracts) {
  const auto is_inside = [&](const llvm::BasicBlock *block) { return contracts.contains(block); };
  return !is_inside(phi.getParent()) && llvm::any_of(phi.blocks(), is_inside) && phi.hasConstantValue() == nullptr;
}

} // namespace

std::optional<mark> mark_of(const llvm::Instruction &instruction) {
  llvm::StringRef name = ir::callee_name(instruction);
  const auto *found = name.consume_front("__sheath_") ? llvm::find(names, name.split('.').first) : std::end(names);
  return found == std::end(names) ? std::nullopt : std::optional(static_cast<mark>(found - names));
}

int index_of(const llvm::CallBase &call) {
  return llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getSExtValue();
}

llvm::CallInst *call_mark(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                          llvm::ArrayRef<llvm::Value *> arguments) {
  llvm::CallInst *call = ir::call(builder, ir::opaque::arbitrary, name, result, arguments);
  call->getCalledFunction()->setMemoryEffects(llvm::MemoryEffects::unknown());
  return call;
}

llvm::SmallVector<llvm::BasicBlock *> blocks_behind(const llvm::Instruction &test,
                                                    const llvm::DominatorTree &dominators) {
  const auto *branch = llvm::dyn_cast<llvm::BranchInst>(test.getParent()->getTerminator());
  llvm::SmallVector<llvm::BasicBlock *> blocks;
  if (branch != nullptr && branch->isConditional() && branch->getSuccessor(0)->getSinglePredecessor() != nullptr)
    dominators.getDescendants(branch->getSuccessor(0), blocks);
  return blocks;
}

block_set blocks_of_contracts(llvm::Function &function) {
  const llvm::DominatorTree dominators(function);
  block_set found;
  for (const llvm::CallBase *each : marks_in(function, is_switch))
    found.insert_range(blocks_behind(*each, dominators));
  return found;
}

void mark_exits(llvm::Function &function) {
  const auto entries = marks_in(function, [](mark which) { return which == mark::enter; });
  if (entries.empty())
    return;
  std::vector<std::pair<llvm::Value *, llvm::AllocaInst *>> yielded;
  for (llvm::CallBase *each : marks_in(function, [](mark which) { return which == mark::output; })) {
    llvm::IRBuilder<> builder(each);
    auto *final = llvm::cast<llvm::AllocaInst>(each->getArgOperand(1)->stripPointerCasts());
    builder.CreateStore(call_mark(builder, "__sheath_output", final->getAllocatedType(), each->getArgOperand(0)),
                        final);
    if (auto *variable = llvm::dyn_cast<llvm::AllocaInst>(each->getArgOperand(2)->stripPointerCasts()))
      yielded.emplace_back(each->getArgOperand(0), variable);
    each->eraseFromParent();
  }
  for (llvm::Instruction &each : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (each.isLifetimeStartOrEnd() && llvm::is_contained(llvm::make_second_range(yielded), each.getOperand(0))) {
      each.eraseFromParent();
    } else if (auto *exit = llvm::dyn_cast<llvm::ReturnInst>(&each)) {
      llvm::IRBuilder<> builder(exit);
      llvm::SmallVector<llvm::Value *> arguments{entries[0]->getArgOperand(0)};
      llvm::append_range(arguments, exit->operand_values());
      for (const auto &[name, variable] : yielded)
        llvm::append_values(arguments, name, builder.CreateLoad(variable->getAllocatedType(), variable));
      llvm::Value *result = call_mark(builder, "__sheath_leave", function.getReturnType(), arguments);
      if (exit->getReturnValue() != nullptr && !result->getType()->isPointerTy()) // or its origin would be hidden
        exit->setOperand(0, result);
    }
  }
}

const llvm::Instruction *find_interference(llvm::Function &function) {
  const block_set contracts = blocks_of_contracts(function);
  llvm::SetVector<const llvm::Instruction *> ghostly;
  for (const llvm::Instruction &each : llvm::instructions(function)) {
    if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(&each); phi != nullptr && depends_on_contract(*phi, contracts))
      ghostly.insert(phi);
    if (!contracts.contains(each.getParent()))
      continue;
    const llvm::Value *written = destination_of(each);
    if (has_effect(each) || (written != nullptr && !llvm::isa<llvm::AllocaInst>(written)))
      return &each;
    if (written != nullptr)
      ghostly.insert(llvm::cast<llvm::AllocaInst>(written));
  }
  for (std::size_t index = 0; index < ghostly.size(); ++index) {
    for (const llvm::Use &use : ghostly[index]->uses()) {
      const auto &user = *llvm::cast<llvm::Instruction>(use.getUser());
      const bool is_yielded = mark_of(user) == mark::leave && use.getOperandNo() > 1;
      if (contracts.contains(user.getParent()) || user.isLifetimeStartOrEnd() || is_yielded)
        continue;
      if (user.isTerminator() || user.mayReadOrWriteMemory())
        return &user;
      ghostly.insert(&user);
    }
  }
  return nullptr;
}

void remove_marks(llvm::Function &function) {
  for (llvm::CallBase *each : marks_in(function, [](mark) { return true; })) {
    if (!each->getType()->isVoidTy())
      each->replaceAllUsesWith(mark_of(*each) == mark::leave ? each->getArgOperand(1)
                                                             : llvm::Constant::getNullValue(each->getType()));
    each->eraseFromParent();
  }
  ir::fold_and_promote(function);
}

} // namespace sheath::frontend::contract
