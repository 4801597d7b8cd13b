#include "codegen/cpu/atomics.hpp"

#include "ir/builtins.hpp"
#include "spaces/infer/typing.hpp"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace sheath::codegen::cpu {
namespace {

bool stays_in_group(const llvm::Instruction &atomic, spaces::inference &known) {
  if (llvm::isa<llvm::FenceInst>(atomic))
    return ir::scope_of(atomic) <= abi::scope::work_group;
  return known.of_kernel(*atomic.getFunction()).row_of(*llvm::MemoryLocation::get(&atomic).Ptr).spaces == spaces::local;
}

} // namespace

void resolve_scopes(llvm::Function &item) {
  spaces::inference known;
  for (llvm::Instruction &instruction : llvm::instructions(item))
    if (instruction.isAtomic())
      llvm::setAtomicSyncScopeID(&instruction, stays_in_group(instruction, known) ? llvm::SyncScope::SingleThread
                                                                                  : llvm::SyncScope::System);
}

bool is_unobserved(const llvm::Instruction &instruction) {
  return llvm::getAtomicSyncScopeID(&instruction) == llvm::SyncScope::SingleThread;
}

void lower_unobserved_atomics(llvm::Function &item) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(item))) {
    if (!is_unobserved(instruction))
      continue;
    if (auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
      llvm::lowerAtomicRMWInst(update);
    else if (auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
      llvm::lowerAtomicCmpXchgInst(exchange);
    else if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      load->setAtomic(llvm::AtomicOrdering::NotAtomic);
    else if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      store->setAtomic(llvm::AtomicOrdering::NotAtomic);
    else
      instruction.eraseFromParent();
  }
}

} // namespace sheath::codegen::cpu
