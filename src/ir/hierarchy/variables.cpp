#include "ir/hierarchy/variables.hpp"

#include "ir/kernel.hpp"

#include <llvm/IR/IRBuilder.h>

namespace sheath::ir {
namespace {

llvm::SmallVector<llvm::AllocaInst *> group_variables(llvm::Function &kernel, const item_scopes &scopes) {
  llvm::SmallVector<llvm::AllocaInst *> found;
  for (llvm::Instruction &instruction : kernel.getEntryBlock())
    if (auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      if (variable->isStaticAlloca() && !variable->use_empty() && !scopes.owns(*variable))
        found.push_back(variable);
  return found;
}

std::uint64_t size_of(const llvm::AllocaInst &variable) {
  return *variable.getAllocationSize(variable.getDataLayout());
}

bool is_lifetime_mark(const llvm::User *user) { return llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd(); }

/// Whether `address`, which is the start of an array of `bytes`, only leads to work-items' own elements. Adds those.
bool find_own_elements(llvm::Value &address, std::uint64_t bytes, llvm::SmallVectorImpl<llvm::Instruction *> &found) {
  const auto is_own_mark = [&](const llvm::User *user) {
    return mark_of(*user) == "own" &&
           llvm::cast<llvm::ConstantInt>(user->getOperand(1))->equalsInt(bytes / abi::max_group_size) &&
           bytes % abi::max_group_size == 0;
  };
  return llvm::all_of(address.users(), [&](llvm::User *user) {
    auto *offset = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    if (offset == nullptr)
      return is_lifetime_mark(user);
    if (llvm::none_of(offset->users(), is_own_mark))
      return offset->hasAllZeroIndices() && find_own_elements(*offset, bytes, found);
    found.push_back(offset);
    return true;
  });
}

} // namespace

std::uint64_t shared_bytes(llvm::Function &kernel, const item_scopes &scopes) {
  std::uint64_t bytes = 0;
  for (llvm::AllocaInst *variable : group_variables(kernel, scopes))
    if (llvm::SmallVector<llvm::Instruction *> own; !find_own_elements(*variable, size_of(*variable), own))
      bytes = llvm::alignTo(bytes, variable->getAlign()) + size_of(*variable);
  return bytes;
}

void place_variables(llvm::Function &kernel, const item_scopes &scopes) {
  for (llvm::AllocaInst *variable : group_variables(kernel, scopes)) {
    for (llvm::User *user : llvm::make_early_inc_range(variable->users()))
      if (is_lifetime_mark(user))
        llvm::cast<llvm::Instruction>(user)->eraseFromParent();
    const std::uint64_t bytes = size_of(*variable);
    if (llvm::SmallVector<llvm::Instruction *> own; find_own_elements(*variable, bytes, own)) {
      for (llvm::Instruction *element : own) {
        element->replaceAllUsesWith(variable);
        element->eraseFromParent();
      }
      variable->setAllocatedType(
          llvm::ArrayType::get(llvm::Type::getInt8Ty(kernel.getContext()), bytes / abi::max_group_size));
    } else {
      variable->replaceAllUsesWith(make_shared(*kernel.getParent(), variable->getAllocatedType(), variable->getAlign(),
                                               variable->getName().split('.').first));
    }
  }
}

llvm::Constant *make_shared(llvm::Module &module, llvm::Type *type, llvm::Align alignment, llvm::StringRef name) {
  auto *made =
      new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(type),
                               "group" + llvm::Twine(module.global_size()) + "." + name, nullptr,
                               llvm::GlobalValue::NotThreadLocal, space::local);
  made->setAlignment(alignment);
  return llvm::ConstantExpr::getAddrSpaceCast(made, llvm::PointerType::get(module.getContext(), space::generic));
}

} // namespace sheath::ir
