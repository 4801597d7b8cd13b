#include "codegen/cpu/vector/streaming.hpp"

#include "spaces/row.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::cpu {

void mark_streaming_stores(llvm::Function &item, const shapes &known) {
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<llvm::Instruction *, 1>> accesses;
  for (llvm::Instruction &each : llvm::instructions(item)) {
    if (each.isAtomic() || each.isVolatile())
      return;
    if (const llvm::Value *address = llvm::getLoadStorePointerOperand(&each))
      accesses[llvm::getUnderlyingObject(address)].push_back(&each);
  }
  const llvm::DominatorTree dominators(item);
  const llvm::LoopInfo loops(dominators);
  for (llvm::Argument &pointer : llvm::drop_begin(item.args(), item_parameter::kernel)) {
    const auto made = accesses.lookup(&pointer);
    if (made.size() == 1 && llvm::isa<llvm::StoreInst>(made[0]) && known.step_of(*made[0]) == 1 &&
        loops.getLoopFor(made[0]->getParent()) == nullptr && spaces::space_of(pointer) != spaces::local)
      made[0]->setMetadata(llvm::LLVMContext::MD_nontemporal,
                           llvm::MDNode::get(item.getContext(), llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
                                                                    llvm::Type::getInt32Ty(item.getContext()), 1))));
  }
}

llvm::Value *is_worth_streaming(gang &lanes, std::uint64_t bytes) {
  constexpr std::uint64_t cache_bytes = 32 << 20;
  constexpr std::uint64_t shortest_row = 256; // a part of a cache line is slow to stream
  const auto number = [&](unsigned parameter) {
    return lanes.CreateZExt(lanes.GetInsertBlock()->getParent()->getArg(parameter), lanes.getInt64Ty());
  };
  llvm::Value *items = lanes.getInt64(1);
  for (const unsigned axis : {0, 1, 2})
    items = lanes.CreateMul(
        items, lanes.CreateMul(number(item_parameter::local_size + axis), number(item_parameter::group_count + axis)));
  llvm::Value *is_large = lanes.CreateICmpUGE(items, lanes.getInt64(cache_bytes / bytes));
  return lanes.CreateAnd(is_large,
                         lanes.CreateICmpUGE(number(item_parameter::local_size), lanes.getInt64(shortest_row / bytes)));
}

} // namespace sheath::codegen::cpu
