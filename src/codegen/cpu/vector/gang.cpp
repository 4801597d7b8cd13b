#include "codegen/cpu/vector/gang.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

namespace sheath::codegen::cpu {

bool is_cheap(const llvm::Value &value) {
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::GetElementPtrInst>(value) &&
         value.getType()->isIntOrPtrTy() && !llvm::cast<llvm::Instruction>(value).isIntDivRem();
}

llvm::Value *gang::base(llvm::Value *value) const {
  return llvm::isa<llvm::Instruction>(value) ? forms_.at(value).base : value;
}

llvm::Value *gang::guard(const llvm::Value *value) {
  const shape known = shapes_of.of(value);
  return known.kind == shape::certainty::guarded ? forms_.at(value).guard : getInt1(known.is_exact());
}

llvm::Value *gang::vector(llvm::Value *value) {
  const shape known = shapes_of.of(value);
  if (known.is_exact())
    return spread(base(value), known.stride);
  return deferred(value) != 0 ? widen_operation(*this, *llvm::cast<llvm::Instruction>(value), {})
                              : forms_.at(value).vector;
}

llvm::Type *gang::widen(llvm::Type *type) const {
  if (!type->isStructTy())
    return type->isVoidTy() ? type : llvm::FixedVectorType::get(type, how.width);
  llvm::SmallVector<llvm::Type *> fields;
  for (llvm::Type *field : type->subtypes())
    fields.push_back(widen(field));
  return llvm::StructType::get(type->getContext(), fields);
}

llvm::Value *gang::spread(llvm::Value *first, std::int64_t stride) {
  if (stride == 0)
    return splat(first);
  const bool is_pointer = first->getType()->isPointerTy();
  llvm::Type *type = widen(is_pointer ? getInt64Ty() : first->getType());
  llvm::Value *offsets = CreateMul(CreateStepVector(type), llvm::ConstantInt::getSigned(type, stride));
  return is_pointer ? CreatePtrAdd(first, offsets) : CreateAdd(splat(first), offsets);
}

llvm::SmallVector<llvm::Value *> gang::split(llvm::Value *whole, unsigned lanes) {
  llvm::SmallVector<llvm::Value *> parts;
  for (unsigned first = 0; first < how.width; first += lanes)
    parts.push_back(CreateShuffleVector(whole, llvm::createSequentialMask(first, lanes, 0)));
  return parts;
}

llvm::BasicBlock *gang::new_block(const llvm::Twine &name) {
  return llvm::BasicBlock::Create(getContext(), name, GetInsertBlock()->getParent());
}

llvm::Value *gang::either(llvm::Value *condition, code usual, code rare) {
  return either_of(condition, [&] { return values{usual()}; }, [&] { return values{rare()}; }).front();
}

gang::values gang::either_of(llvm::Value *condition, llvm::function_ref<values()> usual,
                             llvm::function_ref<values()> rare) {
  if (const auto *known = llvm::dyn_cast<llvm::ConstantInt>(condition))
    return known->isOne() ? usual() : rare();
  llvm::BasicBlock *arms[] = {new_block("usual"), new_block("rare")};
  llvm::BasicBlock *after = new_block("either");
  CreateCondBr(condition, arms[0], arms[1], llvm::MDBuilder(getContext()).createBranchWeights(50, 1));
  values results[2];
  for (const unsigned arm : {0, 1}) {
    SetInsertPoint(arms[arm]);
    results[arm] = arm == 0 ? usual() : rare();
    arms[arm] = CreateBr(after)->getParent();
  }
  SetInsertPoint(after);
  for (auto [result, other] : llvm::zip(results[0], results[1])) {
    if (result->getType()->isVoidTy())
      continue;
    llvm::PHINode *joined = CreatePHI(result->getType(), 2);
    joined->addIncoming(result, arms[0]);
    joined->addIncoming(other, arms[1]);
    result = joined;
  }
  return results[0];
}

llvm::Instruction *gang::on_bases(const llvm::Instruction &instruction) {
  llvm::Instruction *copy = instruction.clone();
  for (llvm::Use &operand : copy->operands())
    operand = base(operand);
  return Insert(copy);
}

} // namespace sheath::codegen::cpu
