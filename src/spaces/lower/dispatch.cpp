#include "spaces/lower/dispatch.hpp"

#include "ir/plain_atomics.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::spaces {
namespace {

void redeclare(llvm::CallBase &call, const forms &target) {
  llvm::FunctionType *old = call.getFunctionType();
  if (target.is_flat() && !llvm::isa<llvm::IntrinsicInst>(call))
    for (auto [argument, written] : llvm::zip(call.args(), old->params()))
      if (written->isPointerTy())
        argument.set(llvm::IRBuilder<>(&call).CreateAddrSpaceCast(argument, written));
  auto types = llvm::map_to_vector(call.args(), [](const llvm::Use &each) { return each->getType(); });
  types.resize(old->getNumParams());
  auto *wanted = llvm::FunctionType::get(call.getType(), types, old->isVarArg());
  auto *callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
  if (wanted == old || callee == nullptr)
    return;
  llvm::Module &module = *call.getModule();
  if (llvm::SmallVector<llvm::Type *> overloads;
      callee->isIntrinsic() && llvm::Intrinsic::getIntrinsicSignature(callee->getIntrinsicID(), wanted, overloads))
    return call.setCalledFunction(
        llvm::Intrinsic::getOrInsertDeclaration(&module, callee->getIntrinsicID(), overloads));

  std::string name = callee->getName().str();
  for (const llvm::Type *each : types)
    if (each->isPointerTy())
      name += ".p" + std::to_string(each->getPointerAddressSpace());
  if (name == callee->getName())
    name += ".lowered";
  llvm::FunctionCallee again = module.getOrInsertFunction(name, wanted, callee->getAttributes());
  llvm::cast<llvm::Function>(again.getCallee())->setCallingConv(callee->getCallingConv());
  call.setCalledFunction(again);
}

void switch_on(llvm::Instruction &access, llvm::ArrayRef<address_operand> addresses, std::size_t variant,
               const forms &target) {
  const auto [index, spaces] = addresses[variant];
  llvm::BasicBlock *before = access.getParent();
  llvm::BasicBlock *after = before->splitBasicBlock(&access, "accessed");
  before->back().eraseFromParent();
  llvm::IRBuilder<> builder(before);
  builder.SetCurrentDebugLocation(access.getDebugLoc());
  llvm::Value *pointer = access.getOperand(index);
  llvm::Value *tag = forms::tag_of(builder, pointer);
  llvm::PHINode *result = access.use_empty() ? nullptr : llvm::IRBuilder<>(&access).CreatePHI(access.getType(), 4);

  llvm::SwitchInst *choice = nullptr;
  std::vector<std::pair<llvm::Instruction *, space>> copies;
  for (const space where : every_space) { // global memory comes first, and so is the default
    if ((spaces & where) == 0)
      continue;
    auto *arm = llvm::BasicBlock::Create(access.getContext(), "in_space", before->getParent(), after);
    if (choice == nullptr)
      choice = builder.CreateSwitch(tag, arm);
    else
      choice->addCase(forms::tag_of(builder, where), arm);
    builder.SetInsertPoint(arm);
    llvm::Value *address = target.convert(builder, {pointer, wide}, where);
    llvm::Instruction *copy = copies.emplace_back(builder.Insert(access.clone()), where).first;
    copy->setOperand(index, address);
    builder.CreateBr(after);
    if (result != nullptr)
      result->addIncoming(copy, arm);
  }
  if (result != nullptr)
    access.replaceAllUsesWith(result);
  access.eraseFromParent();
  llvm::SmallVector<address_operand> narrower(addresses);
  for (const auto [copy, where] : copies) {
    narrower[variant].spaces = where;
    finish_access(*copy, narrower, target);
  }
}

} // namespace

void finish_access(llvm::Instruction &access, llvm::ArrayRef<address_operand> addresses, const forms &target) {
  const auto *variant = llvm::find_if(addresses, [](const auto &each) { return row{each.spaces}.is_variant(); });
  if (target.has_tags && variant != addresses.end())
    switch_on(access, addresses, variant - addresses.begin(), target);
  else if (auto *call = llvm::dyn_cast<llvm::CallBase>(&access))
    redeclare(*call, target);
  else if (access.isAtomic() && (addresses.front().spaces == own || addresses.front().spaces == constant))
    ir::make_plain(access); // targets have no atomics there
}

llvm::Value *test_tag(llvm::IRBuilderBase &builder, llvm::Value *pointer, unsigned possible, unsigned wanted) {
  const bool is_inverted = (wanted & global) != 0; // any other tag is global memory's
  llvm::Value *tag = forms::tag_of(builder, pointer);
  llvm::Value *matches = builder.getFalse();
  for (const space where : {local, constant, own})
    if ((possible & where) != 0 && ((wanted & where) != 0) != is_inverted)
      matches = builder.CreateOr(builder.CreateICmpEQ(tag, forms::tag_of(builder, where)), matches);
  return is_inverted ? builder.CreateNot(matches) : matches;
}

} // namespace sheath::spaces
