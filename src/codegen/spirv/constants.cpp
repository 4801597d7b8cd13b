// In SPIR-V a table would be limited in length, could hold no pointer, and would lie in a space of its own.
#include "codegen/spirv/passes.hpp"

#include <sheath/abi/spirv.hpp>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace sheath::codegen::spirv {

bool constant_pool::write(const llvm::Constant &value, std::uint64_t offset, const llvm::DataLayout &layout) {
  const auto write_bits = [&](const llvm::APInt &bits) {
    llvm::StoreIntToMemory(bits, reinterpret_cast<std::uint8_t *>(&made_.bytes[offset]),
                           llvm::divideCeil(bits.getBitWidth(), 8));
    return true;
  };
  llvm::Type *type = value.getType();
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value))
    return true;
  if (const auto *data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value))
    return llvm::copy(data->getRawDataValues(), &made_.bytes[offset]), true;
  if (type->isAggregateType() || type->isVectorTy()) {
    auto *record = llvm::dyn_cast<llvm::StructType>(type);
    unsigned index = 0;
    for (; const llvm::Constant *part = value.getAggregateElement(index); ++index)
      if (!write(*part,
                 offset + (record != nullptr ? layout.getStructLayout(record)->getElementOffset(index)
                                             : layout.getTypeAllocSize(part->getType()) * index),
                 layout))
        return false;
    return index != 0;
  }
  if (const auto *number = llvm::dyn_cast<llvm::ConstantInt>(&value))
    return write_bits(number->getValue());
  if (const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&value))
    return write_bits(real->getValue().bitcastToAPInt());
  if (!type->isPointerTy())
    return false;
  llvm::APInt distance(64, 0);
  const auto *target =
      llvm::dyn_cast<llvm::GlobalVariable>(value.stripAndAccumulateConstantOffsets(layout, distance, true));
  const std::optional<std::uint64_t> start = target != nullptr ? place(*target) : std::nullopt;
  if (start)
    made_.relocations.push_back(offset);
  return start && write_bits(distance + *start);
}

/// Nothing for a variable that holds what only the linker knows, such as a function's address.
std::optional<std::uint64_t> constant_pool::place(const llvm::GlobalVariable &variable) {
  if (const auto known = places_.find(&variable); known != places_.end())
    return known->second;
  const llvm::DataLayout &layout = variable.getDataLayout();
  if (!variable.hasInitializer() || variable.getAddressSpace() == ir::space::local ||
      layout.getPreferredAlign(&variable) > abi::spirv_constants_alignment)
    return std::nullopt;
  const std::uint64_t offset = llvm::alignTo(made_.bytes.size(), layout.getPreferredAlign(&variable));
  made_.bytes.resize(offset + layout.getTypeAllocSize(variable.getValueType()));
  places_[&variable] = offset; // it may point to itself
  if (!write(*variable.getInitializer(), offset, layout))
    return places_[&variable] = std::nullopt;
  return offset;
}

void constant_pool::move_from(llvm::Function &entry) {
  llvm::SetVector<llvm::Constant *> reached;
  for (llvm::Instruction &each : llvm::instructions(entry))
    for (llvm::Value *operand : each.operand_values())
      if (llvm::isa<llvm::GlobalVariable, llvm::ConstantExpr, llvm::ConstantAggregate>(operand))
        reached.insert(llvm::cast<llvm::Constant>(operand));
  llvm::SmallVector<llvm::Constant *> variables;
  for (std::size_t next = 0; next < reached.size();) {
    llvm::Constant *each = reached[next++]; // the set grows meanwhile
    if (llvm::isa<llvm::GlobalVariable>(each))
      variables.push_back(each);
    else if (!llvm::isa<llvm::GlobalValue>(each))
      for (llvm::Value *operand : each->operand_values())
        reached.insert(llvm::cast<llvm::Constant>(operand));
  }
  llvm::convertUsersOfConstantsToInstructions(variables, &entry);

  llvm::IRBuilder<> builder(&entry.getEntryBlock().front());
  for (llvm::Constant *variable : variables) {
    const std::optional<std::uint64_t> offset = place(*llvm::cast<llvm::GlobalVariable>(variable));
    if (!offset)
      continue;
    llvm::Value *moved = builder.CreatePtrAdd(entry.getArg(abi::spirv_parameter::constants), builder.getInt64(*offset));
    variable->replaceUsesWithIf(builder.CreateAddrSpaceCast(moved, variable->getType()), [&](llvm::Use &use) {
      const auto *user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
      return user != nullptr && user->getFunction() == &entry;
    });
  }
}

} // namespace sheath::codegen::spirv
