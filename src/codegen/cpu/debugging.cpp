#include "codegen/cpu/debugging.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::cpu {
namespace {

/// The first byte of the variable that a record gives, if it gives a plain value for whole bytes.
std::optional<std::uint64_t> offset_of(const llvm::DbgVariableRecord &record, const llvm::DataLayout &sizes) {
  const llvm::DIExpression &expression = *record.getExpression();
  const std::optional<std::uint64_t> variable_bits = record.getVariable()->getSizeInBits();
  if (record.hasArgList() || record.isKillLocation() || expression.isComplex() || !variable_bits)
    return std::nullopt;
  const std::uint64_t first_bit = expression.isFragment() ? expression.getFragmentInfo()->OffsetInBits : 0;
  const std::uint64_t bits = sizes.getTypeStoreSizeInBits(record.getValue()->getType());
  return first_bit % 8 == 0 && first_bit + bits <= *variable_bits ? std::optional(first_bit / 8) : std::nullopt;
}

/// A line that only calls, such as `sum += x`, has no instruction of its own to stop at once the call is inlined.
void give_calls_an_instruction(llvm::Function &item) {
  llvm::IRBuilder<> builder(&item.getEntryBlock().front());
  llvm::Value *unused = builder.CreateAlloca(builder.getInt8Ty());
  llvm::DenseSet<const llvm::DILocation *> seen;
  for (llvm::Instruction &instruction : llvm::instructions(item)) {
    if (!instruction.getDebugLoc() || llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction))
      continue;
    llvm::Instruction *next = &instruction;
    for (const llvm::DILocation *call = instruction.getDebugLoc().getInlinedAt();
         call != nullptr && seen.insert(call).second; call = call->getInlinedAt()) {
      builder.SetInsertPoint(next);
      builder.SetCurrentDebugLocation(call);
      next = builder.CreateStore(builder.getInt8(0), unused);
    }
  }
}

} // namespace

void keep_variables_in_memory(llvm::Function &item) {
  std::vector<std::pair<llvm::Instruction *, llvm::DbgVariableRecord *>> records;
  for (llvm::Instruction &instruction : llvm::instructions(item))
    for (llvm::DbgVariableRecord &record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
      if (record.isDbgValue())
        records.emplace_back(&instruction, &record);

  llvm::IRBuilder<> builder(item.getContext());
  llvm::DenseMap<std::pair<const llvm::DILocalVariable *, const llvm::DILocation *>, llvm::AllocaInst *> places;
  for (const auto [next, record] : records) {
    if (const std::optional<std::uint64_t> offset = offset_of(*record, item.getDataLayout())) {
      llvm::DILocalVariable *variable = record->getVariable();
      llvm::AllocaInst *&place = places[{variable, record->getDebugLoc().getInlinedAt()}];
      if (place == nullptr) {
        builder.SetInsertPointPastAllocas(&item);
        place = builder.CreateAlloca(
            llvm::ArrayType::get(builder.getInt8Ty(), llvm::divideCeil(*variable->getSizeInBits(), 8)));
        next->getParent()->insertDbgRecordBefore(
            llvm::DbgVariableRecord::createDVRDeclare(place, variable, llvm::DIExpression::get(item.getContext(), {}),
                                                      record->getDebugLoc()),
            next->getIterator());
      }
      // A store with the next statement's line would come after a breakpoint there.
      builder.SetInsertPoint(next);
      builder.SetCurrentDebugLocation({});
      builder.CreateAlignedStore(record->getValue(), builder.CreatePtrAdd(place, builder.getInt64(*offset)),
                                 llvm::Align(1));
    }
    record->eraseFromParent();
  }
  if (!records.empty())
    give_calls_an_instruction(item);
}

} // namespace sheath::codegen::cpu
