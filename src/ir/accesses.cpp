#include "ir/accesses.hpp"

#include "ir/maths.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace sheath::ir {
namespace {

llvm::Value *size_of(llvm::Type *type, const llvm::Instruction &user) {
  return llvm::ConstantInt::get(llvm::Type::getInt64Ty(user.getContext()), user.getDataLayout().getTypeStoreSize(type));
}

/// The type of the further results that a maths function gives through pointers. Null for any other call.
llvm::Type *output_type(const llvm::CallBase &call) {
  const llvm::StringRef name = call.getCalledOperand()->getName();
  if (!is_maths_function(name))
    return nullptr;
  return name.starts_with("frexp") || name.starts_with("remquo") ? llvm::Type::getInt32Ty(call.getContext())
                                                                 : call.getArgOperand(0)->getType();
}

llvm::SmallVector<access, 2> accesses_of_call(const llvm::CallBase &call) {
  llvm::SmallVector<access, 2> found;
  if (const auto *block = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
    if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(block))
      found.push_back({&copy->getRawSourceUse(), copy->getLength(), true, false, copy->getSourceAlign().valueOrOne()});
    found.push_back({&block->getRawDestUse(), block->getLength(), false, true, block->getDestAlign().valueOrOne()});
    return found;
  }
  const auto *hint = llvm::dyn_cast<llvm::IntrinsicInst>(&call);
  if (call.onlyAccessesInaccessibleMemory() ||
      (hint != nullptr && (hint->isAssumeLikeIntrinsic() || hint->getIntrinsicID() == llvm::Intrinsic::prefetch)))
    return found;
  for (const llvm::Use &argument : call.args()) {
    if (!argument->getType()->isPointerTy())
      continue;
    llvm::Type *output = output_type(call);
    found.push_back({&argument, output != nullptr ? size_of(output, call) : nullptr, output == nullptr, true});
  }
  return found;
}

} // namespace

llvm::SmallVector<access, 2> accesses_of(const llvm::Instruction &instruction) {
  const auto operand = [&](unsigned index) { return &instruction.getOperandUse(index); };
  const auto size_of_operand = [&](unsigned index) { return size_of(operand(index)->get()->getType(), instruction); };
  if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return {{operand(0), size_of(load->getType(), instruction), true, false, load->getAlign()}};
  if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return {{operand(1), size_of_operand(0), false, true, store->getAlign()}};
  if (const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return {{operand(0), size_of_operand(1), true, true, update->getAlign()}};
  if (const auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return {{operand(0), size_of_operand(1), true, true, exchange->getAlign()}};
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    return accesses_of_call(*call);
  return {};
}

} // namespace sheath::ir
