#include "spaces/lower/constants.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::spaces {

constants::constants(llvm::Module &module, const forms &target) : target_(target) {
  if (!target.has_tags)
    return;
  for (llvm::GlobalVariable *old : llvm::to_vector(llvm::make_pointer_range(module.globals()))) {
    const unsigned number = target.type_of(target.for_access({space_of(*old)}))->getAddressSpace();
    llvm::Type *held = target.stored(old->getValueType());
    if (old->hasAppendingLinkage() || (number == old->getAddressSpace() && held == old->getValueType()))
      continue;
    auto *made = new llvm::GlobalVariable(module, held, old->isConstant(), old->getLinkage(), nullptr, "", old,
                                          old->getThreadLocalMode(), number);
    made->copyAttributesFrom(old);
    made->copyMetadata(old, 0);
    replaced_[old] = made;
  }
  std::vector<std::pair<llvm::GlobalVariable *, llvm::Constant *>> initialisers;
  for (llvm::GlobalVariable &old : module.globals())
    if (old.hasInitializer() && !old.hasAppendingLinkage())
      initialisers.emplace_back(replaced_.contains(&old) ? replaced_[&old] : &old, stored(*old.getInitializer()));
  for (const auto [variable, initialiser] : initialisers)
    variable->setInitializer(initialiser);
}

formed constants::pointer(llvm::Constant &old) const {
  llvm::IRBuilder<> folder(old.getContext());
  llvm::PointerType *wide_type = target_.type_of(wide);
  if (llvm::isa<llvm::UndefValue>(old))
    return {llvm::UndefValue::get(wide_type)};
  if (old.isNullValue())
    return {llvm::ConstantPointerNull::get(wide_type)};
  if (auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&old)) {
    llvm::GlobalVariable *made = replaced_.lookup(variable);
    return {made != nullptr ? made : variable, target_.for_access({space_of(old)})};
  }
  auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(&old);
  if (expression == nullptr)
    return {&old};
  llvm::Constant &first = *expression->getOperand(0);
  if (expression->getOpcode() == llvm::Instruction::IntToPtr)
    return {folder.CreateIntToPtr(stored(first), wide_type)};
  formed start = pointer(first);
  if (const auto *step = llvm::dyn_cast<llvm::GEPOperator>(expression))
    start.value = folder.CreateGEP(target_.stored(step->getSourceElementType()), start.value,
                                   llvm::to_vector_of<llvm::Value *>(step->indices()), "", step->getNoWrapFlags());
  return start;
}

llvm::Constant *constants::stored(llvm::Constant &old) const {
  if (!target_.has_tags)
    return &old;
  llvm::IRBuilder<> folder(old.getContext());
  llvm::Type *held = target_.stored(old.getType());
  if (old.isNullValue())
    return llvm::Constant::getNullValue(held);
  if (llvm::isa<llvm::UndefValue>(old))
    return held == old.getType() ? &old : llvm::UndefValue::get(held);
  if (old.getType()->isPointerTy())
    return llvm::cast<llvm::Constant>(folder.CreatePtrToInt(target_.convert(folder, pointer(old), wide), held));
  if (!llvm::isa<llvm::ConstantAggregate, llvm::ConstantExpr>(old))
    return &old;

  const auto parts =
      llvm::map_to_vector(old.operands(), [&](llvm::Use &each) { return stored(*llvm::cast<llvm::Constant>(each)); });
  if (auto *record = llvm::dyn_cast<llvm::StructType>(held))
    return llvm::ConstantStruct::get(record, parts);
  if (auto *array = llvm::dyn_cast<llvm::ArrayType>(held))
    return llvm::ConstantArray::get(array, parts);
  if (llvm::isa<llvm::ConstantVector>(old))
    return llvm::ConstantVector::get(parts);
  if (llvm::isa<llvm::PtrToIntOperator>(old))
    return llvm::cast<llvm::Constant>(folder.CreateTrunc(parts.front(), held));
  return llvm::cast<llvm::ConstantExpr>(old).getWithOperands(parts);
}

void constants::erase_old_variables() {
  for (const auto &[old, made] : replaced_)
    old->setInitializer(nullptr);
  for (const auto &[old, made] : replaced_) {
    made->takeName(old);
    old->replaceAllUsesWith(llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(made, old->getType()));
    old->eraseFromParent();
    made->removeDeadConstantUsers();
  }
}

} // namespace sheath::spaces
