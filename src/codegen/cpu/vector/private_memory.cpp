#include "codegen/cpu/vector/private_memory.hpp"

#include "codegen/cpu/work_item.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::cpu {
namespace {

/// Everything that is done with a variable's address.
struct usage {
  llvm::SmallVector<llvm::GetElementPtrInst *> offsets; ///< each after the one that it starts from
  llvm::SmallVector<llvm::Use *> accesses;              ///< the pointer operands of loads and stores
  llvm::SmallSetVector<llvm::MemIntrinsic *, 2> transfers;
  bool has_others = false;

  explicit usage(llvm::AllocaInst &variable) { add(variable); }

  void add(llvm::Value &address) {
    for (llvm::Use &use : address.uses()) {
      llvm::User *user = use.getUser();
      if (auto *offset = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
        offsets.push_back(offset);
        add(*offset);
      } else if (llvm::isa<llvm::LoadInst>(user) || (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1)) {
        accesses.push_back(&use);
      } else if (llvm::isa<llvm::MemSetInst, llvm::MemCpyInst>(user)) {
        transfers.insert(llvm::cast<llvm::MemIntrinsic>(user));
      } else {
        has_others = true;
      }
    }
  }
};

bool moves_whole_elements(const llvm::MemIntrinsic &transfer, std::uint64_t size) {
  const auto *length = llvm::dyn_cast<llvm::ConstantInt>(transfer.getLength());
  const auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(&transfer);
  return length != nullptr && !length->isZero() && length->getZExtValue() % size == 0 &&
         transfer.getDestAlign().valueOrOne() >= size &&
         (copy == nullptr || copy->getSourceAlign().valueOrOne() >= size);
}

/// The size of a variable's elements, if it is only ever accessed as an array of them.
std::optional<std::uint64_t> element_size(llvm::AllocaInst &variable) {
  const usage used(variable);
  const auto size_of = [&](const llvm::Use *access) {
    return variable.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(access->getUser())).getFixedValue();
  };
  if (used.has_others || used.accesses.empty())
    return std::nullopt;
  const std::uint64_t size = size_of(used.accesses.front());
  const auto is_element = [&](const llvm::Use *access) {
    return size_of(access) == size && llvm::getLoadStoreAlignment(access->getUser()) >= size;
  };
  const bool is_array =
      llvm::isPowerOf2_64(size) && variable.getAlign() >= size && llvm::all_of(used.accesses, is_element) &&
      llvm::all_of(used.transfers, [&](const llvm::MemIntrinsic *each) { return moves_whole_elements(*each, size); });
  return is_array ? std::optional(size) : std::nullopt;
}

/// Whether a variable is only filled at the start, and alike for all work-items, as a copy of the closure is.
bool is_same_for_all(llvm::AllocaInst &variable) {
  const usage used(variable);
  const auto is_fixed = [&](const llvm::Value *value) {
    if (value->getType()->isPointerTy())
      value = value->stripInBoundsConstantOffsets();
    const auto *argument = llvm::dyn_cast<llvm::Argument>(value);
    return llvm::isa<llvm::Constant>(value) || (argument != nullptr && argument->getArgNo() >= item_parameter::kernel);
  };
  const auto fills = [&](const llvm::Instruction *write) {
    const unsigned target = llvm::isa<llvm::StoreInst>(write) ? 1 : 0;
    return write->getParent()->isEntryBlock() && llvm::all_of(write->operands(), [&](const llvm::Use &operand) {
             return operand.getOperandNo() == target ? operand->stripInBoundsConstantOffsets() == &variable
                                                     : is_fixed(operand);
           });
  };
  const auto reads_or_fills = [&](const llvm::Use *access) {
    return llvm::isa<llvm::LoadInst>(access->getUser()) || fills(llvm::cast<llvm::Instruction>(access->getUser()));
  };
  return !used.has_others && llvm::all_of(used.accesses, reads_or_fills) && llvm::all_of(used.transfers, fills);
}

void expand_as_loop(llvm::MemIntrinsic &transfer, std::uint64_t size) {
  llvm::IRBuilder<> builder(&transfer);
  llvm::Type *element = builder.getIntNTy(size * 8);
  const std::uint64_t count = llvm::cast<llvm::ConstantInt>(transfer.getLength())->getZExtValue() / size;
  const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), transfer.getIterator());
  builder.SetInsertPoint(body);
  llvm::Value *value = nullptr;
  if (auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(&transfer))
    value =
        builder.CreateAlignedLoad(element, builder.CreateGEP(element, copy->getRawSource(), index), llvm::Align(size));
  else
    value = builder.CreateMul(builder.CreateZExt(llvm::cast<llvm::MemSetInst>(transfer).getValue(), element),
                              builder.getInt(llvm::APInt::getSplat(size * 8, llvm::APInt(8, 1))));
  builder.CreateAlignedStore(value, builder.CreateGEP(element, transfer.getRawDest(), index), llvm::Align(size));
  transfer.eraseFromParent();
}

/// Makes every offset into the variable `width` times as large.
void interleave(llvm::AllocaInst &variable, std::uint64_t size, unsigned width) {
  for (const usage before(variable); llvm::MemIntrinsic *transfer : before.transfers)
    expand_as_loop(*transfer, size);
  const usage used(variable);
  for (llvm::Use *access : used.accesses)
    llvm::setLoadStoreAlignment(access->getUser(), llvm::Align(size));
  for (llvm::GetElementPtrInst *offset : used.offsets) {
    llvm::IRBuilder<> builder(offset);
    llvm::Value *bytes = llvm::emitGEPOffset(&builder, variable.getDataLayout(), offset, true);
    offset->replaceAllUsesWith(
        builder.CreatePtrAdd(offset->getPointerOperand(), builder.CreateMul(bytes, builder.getInt64(width))));
    offset->eraseFromParent();
  }
}

} // namespace

void share_private_memory(llvm::Function &item, unsigned width) {
  std::vector<llvm::AllocaInst *> variables;
  for (llvm::Instruction &instruction : llvm::instructions(item))
    if (auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      variables.push_back(variable);

  llvm::erase_if(variables, [](llvm::AllocaInst *variable) { return is_same_for_all(*variable); });
  for (llvm::AllocaInst *variable : variables) {
    const std::uint64_t size =
        llvm::alignTo(variable->getAllocationSize(item.getDataLayout())->getFixedValue(), variable->getAlign());
    const std::optional<std::uint64_t> element = element_size(*variable);
    if (element)
      interleave(*variable, *element, width);
    llvm::IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
    llvm::AllocaInst *shared = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), size * width));
    shared->setAlignment(std::max(variable->getAlign(), llvm::Align(64)));
    llvm::Value *lane =
        builder.CreateZExt(builder.CreateAnd(item.getArg(item_parameter::local_id), width - 1), builder.getInt64Ty());
    variable->replaceAllUsesWith(builder.CreatePtrAdd(
        shared, builder.CreateMul(lane, builder.getInt64(element.value_or(std::max<std::uint64_t>(size, 1))))));
    variable->eraseFromParent();
  }
}

} // namespace sheath::codegen::cpu
