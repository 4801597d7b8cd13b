#include "ir/first_values.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

namespace sheath::ir {
namespace {

constexpr llvm::StringLiteral unset_mark = "sheath.unset";

/// The instructions after which the variable holds nothing.
llvm::SmallVector<llvm::Instruction *> starts_of(llvm::AllocaInst &variable) {
  llvm::SmallVector<llvm::Instruction *> starts;
  for (llvm::User *user : variable.users())
    if (auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(user);
        call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
      starts.push_back(call);
  if (starts.empty())
    starts.push_back(&variable);
  return starts;
}

bool is_set_at_once(const llvm::AllocaInst &variable, const llvm::Instruction &start) {
  for (const llvm::Instruction *next = start.getNextNode(); next != nullptr; next = next->getNextNode()) {
    if (!llvm::is_contained(next->operand_values(), &variable))
      continue;
    const auto *store = llvm::dyn_cast<llvm::StoreInst>(next);
    return store != nullptr && store->getValueOperand()->getType() == variable.getAllocatedType() &&
           store->getValueOperand() != &variable;
  }
  return false;
}

/// Finds the numbers and pointers within a `type` at `offset` that have a part in `wanted`.
void find_parts(llvm::Type *type, std::uint64_t offset, variable_bytes wanted, const llvm::DataLayout &layout,
                std::map<std::uint64_t, llvm::Type *> &found) {
  const std::uint64_t size = layout.getTypeAllocSize(type);
  if (size == 0 || offset >= wanted.end || offset + size <= wanted.begin)
    return;
  if (auto *record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (const auto [index, member] : llvm::enumerate(record->elements()))
      find_parts(member, offset + layout.getStructLayout(record)->getElementOffset(index), wanted, layout, found);
  } else if (type->isArrayTy()) {
    const std::uint64_t step = size / type->getArrayNumElements();
    const std::uint64_t skipped = (std::max(offset, wanted.begin) - offset) / step;
    for (std::uint64_t at = offset + skipped * step; at < std::min(offset + size, wanted.end); at += step)
      find_parts(type->getArrayElementType(), at, wanted, layout, found);
  } else {
    found[offset] = type;
  }
}

} // namespace

void mark_unset_variables(llvm::Function &function) {
  if (function.isDeclaration())
    return;
  for (llvm::Instruction &instruction : function.getEntryBlock()) {
    auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && !variable->getName().ends_with(".addr") && // a parameter
        !is_set_at_once(*variable, *starts_of(*variable).front()))
      variable->setMetadata(unset_mark, llvm::MDNode::get(function.getContext(), {}));
  }
}

bool may_be_unset(const llvm::AllocaInst &variable) { return variable.hasMetadata(unset_mark); }

void first_values::give(llvm::AllocaInst &variable, llvm::ArrayRef<variable_bytes> read) {
  std::map<std::uint64_t, llvm::Type *> parts;
  for (const variable_bytes each : read)
    find_parts(variable.getAllocatedType(), 0, each, variable.getDataLayout(), parts);
  for (llvm::Instruction *start : starts_of(variable)) {
    llvm::Instruction *place = start->getNextNode();
    while (llvm::isa<llvm::AllocaInst>(place))
      place = place->getNextNode();
    llvm::IRBuilder<> builder(place);
    for (const auto &[offset, type] : parts) {
      llvm::Value *value = builder.CreateFreeze(llvm::PoisonValue::get(type));
      llvm::Value *address = builder.CreateInBoundsPtrAdd(&variable, builder.getInt64(offset));
      llvm::Value *store =
          builder.CreateAlignedStore(value, address, llvm::commonAlignment(variable.getAlign(), offset));
      made_.insert(made_.end(), {value, address, store});
    }
  }
}

first_values::~first_values() {
  for (const llvm::WeakVH &each : llvm::reverse(made_))
    if (each != nullptr && each->use_empty())
      llvm::cast<llvm::Instruction>(each)->eraseFromParent();
}

} // namespace sheath::ir
