#include "codegen/cpu/atomics.hpp"

#include "ir/builtins.hpp"
#include "ir/plain_atomics.hpp"
#include "spaces/infer/typing.hpp"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/IR/InstIterator.h>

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
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(item)))
    if (is_unobserved(instruction))
      ir::make_plain(instruction);
}

} // namespace sheath::codegen::cpu
