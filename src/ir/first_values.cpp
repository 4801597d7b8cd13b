#include "ir/first_values.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::ir {
namespace {

constexpr std::uint64_t most_bytes = 128;

bool has_array(const llvm::Type *type) { return type->isArrayTy() || llvm::any_of(type->subtypes(), has_array); }

/// What stays in memory must stay unwritten, for the rule that asks about that.
bool will_be_promoted(const llvm::Value &address, bool may_be_passed) {
  return llvm::all_of(address.users(), [&](const llvm::User *user) {
    if (const auto *part = llvm::dyn_cast<llvm::GetElementPtrInst>(user))
      return part->hasAllConstantIndices() && will_be_promoted(*part, may_be_passed);
    if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(user))
      return store->getValueOperand() != &address;
    if (llvm::isa<llvm::AddrSpaceCastInst>(user))
      return will_be_promoted(*user, may_be_passed);
    return llvm::isa<llvm::LoadInst, llvm::IntrinsicInst>(user) || (may_be_passed && llvm::isa<llvm::CallBase>(user));
  });
}

bool is_set_at_once(const llvm::AllocaInst &variable, const llvm::Instruction &start) {
  for (const llvm::Instruction *next = start.getNextNode(); next != nullptr; next = next->getNextNode())
    if (llvm::is_contained(next->operand_values(), &variable))
      return llvm::isa<llvm::StoreInst>(next);
  return false;
}

void fill(llvm::IRBuilder<> &builder, llvm::Value *address, llvm::Type *type, llvm::Align alignment) {
  if (!type->isAggregateType()) {
    builder.CreateAlignedStore(builder.CreateFreeze(llvm::PoisonValue::get(type)), address, alignment);
    return;
  }
  const std::uint64_t count = type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
  for (unsigned index = 0; index < std::min(count, most_bytes); ++index)
    fill(builder, builder.CreateConstInBoundsGEP2_32(type, address, 0, index),
         llvm::GetElementPtrInst::getTypeAtIndex(type, index), llvm::Align());
}

} // namespace

void give_first_values(llvm::Function &function) {
  if (function.isDeclaration())
    return;
  for (llvm::Instruction &instruction : function.getEntryBlock()) {
    auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable == nullptr || !variable->isStaticAlloca() || variable->getName().contains('.') || // Clang's own
        *variable->getAllocationSize(function.getDataLayout()) > most_bytes ||
        !will_be_promoted(*variable, !has_array(variable->getAllocatedType())))
      continue;
    const auto lifetime = llvm::find_if(variable->users(), [](const llvm::User *user) {
      const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(user);
      return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
    });
    llvm::Instruction *start = lifetime != variable->user_end() ? llvm::cast<llvm::Instruction>(*lifetime) : variable;
    if (is_set_at_once(*variable, *start))
      continue;
    llvm::IRBuilder<> builder(start == variable ? &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()
                                                : start->getNextNode());
    fill(builder, variable, variable->getAllocatedType(), variable->getAlign());
  }
}

} // namespace sheath::ir
