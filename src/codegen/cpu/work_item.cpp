#include "codegen/cpu/work_item.hpp"

#include "codegen/cpu/pipes.hpp"
#include "codegen/cpu/waits.hpp"
#include "ir/builtins.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

namespace sheath::codegen::cpu {
namespace {

llvm::Function *declare_work_item(llvm::Function &kernel) {
  llvm::IRBuilder<> types(kernel.getContext());
  llvm::SmallVector<llvm::Type *> parameters(item_parameter::group_variables, types.getInt32Ty());
  parameters.append({types.getPtrTy(ir::space::local), types.getInt1Ty(), types.getPtrTy(), types.getPtrTy()});
  llvm::append_range(parameters, kernel.getFunctionType()->params());
  auto *item =
      llvm::Function::Create(llvm::FunctionType::get(types.getInt1Ty(), parameters, false),
                             llvm::GlobalValue::InternalLinkage, kernel.getName() + ".item", kernel.getParent());
  item->addFnAttrs(llvm::AttrBuilder(kernel.getContext(), kernel.getAttributes().getFnAttrs()));
  item->removeFnAttr(llvm::Attribute::Memory);
  item->setDoesNotThrow();
  for (unsigned i = 0; i <= item_parameter::local_number; ++i) {
    const auto same_range = i == item_parameter::local_number ? ir::builtin::local_id : static_cast<ir::builtin>(i / 3);
    const llvm::Function *builtin = ir::declare(*kernel.getParent(), same_range);
    item->addParamAttrs(i, llvm::AttrBuilder(kernel.getContext(), builtin->getAttributes().getRetAttrs()));
  }
  return item;
}

/// A `byval` parameter points into the closure, which all work-items share. The optimiser drops a copy that is only read.
llvm::Value *private_copy(llvm::IRBuilder<> &builder, llvm::Argument &shared, const llvm::Argument &original) {
  shared.addAttr(llvm::Attribute::NoAlias);
  shared.addAttr(llvm::Attribute::ReadOnly);
  const llvm::Align alignment = original.getParamAlign().valueOrOne();
  const std::uint64_t size = original.getPassPointeeByValueCopySize(shared.getParent()->getDataLayout());
  shared.addAttr(llvm::Attribute::getWithAlignment(builder.getContext(), alignment));
  shared.addAttr(llvm::Attribute::getWithDereferenceableBytes(builder.getContext(), size));
  llvm::AllocaInst *copy = builder.CreateAlloca(original.getParamByValType());
  copy->setAlignment(alignment);
  builder.CreateMemCpy(copy, alignment, &shared, alignment, size);
  return copy;
}

void move_parameters(llvm::IRBuilder<> &builder, llvm::Function &kernel, llvm::Function &item) {
  // `noalias` would also promise that no other work-item writes there while this one waits.
  const bool keeps_noalias = llvm::none_of(llvm::instructions(item), [](const llvm::Instruction &each) {
    return wait_of(each) || observes_others(each) || llvm::isa<llvm::FenceInst>(each);
  });
  for (llvm::Argument &original : kernel.args()) {
    llvm::Argument *moved = item.getArg(item_parameter::kernel + original.getArgNo());
    moved->takeName(&original);
    if (original.hasNoAliasAttr() && keeps_noalias)
      moved->addAttr(llvm::Attribute::NoAlias);
    original.replaceAllUsesWith(original.hasByValAttr() ? private_copy(builder, *moved, original) : moved);
  }
  if (keeps_noalias)
    return;
  for (llvm::Instruction &instruction : llvm::instructions(item))
    if (wait_of(instruction))
      instruction.setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
}

void replace_geometry_and_returns(llvm::Function &item) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(item))) {
    llvm::IRBuilder<> builder(&instruction);
    const std::optional<ir::builtin> which = ir::builtin_of(instruction);
    if (llvm::isa<llvm::ReturnInst>(instruction))
      builder.CreateRet(builder.getFalse());
    else if (which == ir::builtin::lane)
      instruction.replaceAllUsesWith(
          builder.CreateAnd(item.getArg(item_parameter::local_number), abi::sub_group_size - 1));
    else if (which && *which <= ir::builtin::group_count)
      instruction.replaceAllUsesWith(
          item.getArg(3 * static_cast<unsigned>(*which) + ir::axis_of(llvm::cast<llvm::CallBase>(instruction))));
    else
      continue;
    instruction.eraseFromParent();
  }
}

memory_layout place_group_variables(llvm::Function &item) {
  memory_layout layout;
  const llvm::DataLayout &sizes = item.getDataLayout();
  const auto is_ours = [&](const llvm::Use &use) {
    const auto *user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    return user != nullptr && user->getFunction() == &item;
  };
  for (llvm::GlobalVariable &variable : item.getParent()->globals()) {
    if (variable.getAddressSpace() != ir::space::local)
      continue;
    llvm::convertUsersOfConstantsToInstructions({&variable}, &item);
    if (llvm::none_of(variable.uses(), is_ours))
      continue;
    llvm::IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
    const std::uint64_t offset =
        layout.add(sizes.getTypeAllocSize(variable.getValueType()), sizes.getPreferredAlign(&variable));
    variable.replaceUsesWithIf(
        builder.CreateInBoundsPtrAdd(item.getArg(item_parameter::group_variables), builder.getInt64(offset)), is_ours);
  }
  return layout;
}

} // namespace

work_item make_work_item(const ir::kernel &kernel) {
  llvm::Function &original = *kernel.function;
  lower_pipes(original);
  llvm::Function *item = declare_work_item(original);
  item->splice(item->end(), &original);
  item->setSubprogram(original.getSubprogram());

  llvm::IRBuilder<> builder(&item->getEntryBlock(), item->getEntryBlock().begin());
  move_parameters(builder, original, *item);
  original.eraseFromParent();
  replace_geometry_and_returns(*item);
  return {item, place_group_variables(*item)};
}

void forget_alias_scopes(llvm::Function &item) {
  for (llvm::Instruction &instruction : llvm::instructions(item)) {
    instruction.setMetadata(llvm::LLVMContext::MD_alias_scope, nullptr);
    instruction.setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
  }
}

} // namespace sheath::codegen::cpu
