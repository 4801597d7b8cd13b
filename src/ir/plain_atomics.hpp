#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace sheath::ir {

/// Replaces an atomic that nothing can interrupt by plain accesses. A fence goes.
inline void make_plain(llvm::Instruction &atomic) {
  if (auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic))
    llvm::lowerAtomicRMWInst(update);
  else if (auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic))
    llvm::lowerAtomicCmpXchgInst(exchange);
  else if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&atomic))
    load->setAtomic(llvm::AtomicOrdering::NotAtomic);
  else if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&atomic))
    store->setAtomic(llvm::AtomicOrdering::NotAtomic);
  else
    atomic.eraseFromParent();
}

} // namespace sheath::ir
