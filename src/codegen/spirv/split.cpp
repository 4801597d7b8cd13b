#include "codegen/spirv/limbs.hpp"
#include "codegen/spirv/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::codegen::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

unsigned member_count(const llvm::Type *type) {
  if (const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return vector->getNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : type->getNumContainedTypes();
}

llvm::Type *member_type(llvm::Type *type, unsigned index) {
  return type->getContainedType(type->isStructTy() ? index : 0);
}

/// Where a part of a value lies in memory.
struct leaf {
  llvm::Type *type;
  std::uint64_t offset, bits;
};

class splitter : folding_builder {
public:
  splitter(llvm::Function &entry, splitting which)
      : folding_builder(entry.getContext(), llvm::InstSimplifyFolder(entry.getDataLayout())), entry_(entry),
        layout_(entry.getDataLayout()), which_(which) {}

  bool run() {
    std::vector<Instruction *> old;
    for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal<llvm::Function *>(&entry_))
      for (Instruction &each : *block)
        if (is_split(each.getType()) ||
            llvm::any_of(each.operand_values(), [&](const Value *operand) { return is_split(operand->getType()); }))
          old.push_back(&each);
    for (Instruction *each : old)
      if (!change(*each))
        return false;
    for (Instruction *each : old)
      if (auto *choice = llvm::dyn_cast<llvm::PHINode>(each))
        for (const auto [value, from] : llvm::zip(choice->incoming_values(), choice->blocks()))
          for (const auto [own, part] : llvm::zip_equal(parts_of(choice), parts_of(value)))
            llvm::cast<llvm::PHINode>(own)->addIncoming(part, from);
    llvm::for_each(old, [](Instruction *each) { each->dropAllReferences(); });
    llvm::for_each(old, [](Instruction *each) { each->eraseFromParent(); });
    return true;
  }

private:
  bool is_split(const llvm::Type *type) const {
    return has_limbs(type) || type->isStructTy() ||
           (which_ == splitting::all && (type->isArrayTy() || type->isVectorTy() || type->is16bitFPTy()));
  }

  void add_leaves(llvm::Type *type, std::uint64_t offset, llvm::SmallVectorImpl<leaf> &found) {
    const std::uint64_t bits = layout_.getTypeSizeInBits(type);
    if (!is_split(type) || type->is16bitFPTy())
      return found.push_back({is_split(type) ? getInt16Ty() : type, offset, bits});
    for (std::uint64_t done = 0; has_limbs(type) && done < bits; done += 64)
      found.push_back({getInt64Ty(), offset + done / 8, std::min<std::uint64_t>(bits - done, 64)});
    auto *record = llvm::dyn_cast<llvm::StructType>(type);
    for (unsigned index = 0; index < member_count(type); ++index)
      add_leaves(member_type(type, index),
                 offset + (record != nullptr ? layout_.getStructLayout(record)->getElementOffset(index)
                                             : layout_.getTypeAllocSize(member_type(type, index)) * index),
                 found);
  }

  llvm::SmallVector<leaf> leaves_of(llvm::Type *type) {
    llvm::SmallVector<leaf> found;
    add_leaves(type, 0, found);
    return found;
  }

  value_parts parts_of(Value *value) {
    auto *fixed = llvm::dyn_cast<llvm::Constant>(value);
    if (!is_split(value->getType()))
      return {value};
    if (fixed == nullptr)
      return parts_.lookup(value);
    value_parts found;
    for (unsigned index = 0; llvm::isa<llvm::ConstantAggregate, llvm::ConstantDataSequential>(fixed) &&
                             index < member_count(fixed->getType());
         ++index)
      found.append(parts_of(fixed->getAggregateElement(index)));
    if (!found.empty())
      return found;
    const auto *number = llvm::dyn_cast<llvm::ConstantInt>(fixed);
    const auto *real = llvm::dyn_cast<llvm::ConstantFP>(fixed);
    for (const leaf &each : leaves_of(fixed->getType()))
      found.push_back(number != nullptr
                          ? getInt64(number->getValue().extractBitsAsZExtValue(each.bits, 8 * each.offset))
                      : real != nullptr ? getInt(real->getValue().bitcastToAPInt())
                                        : llvm::Constant::getNullValue(each.type));
    return found;
  }

  /// Calls `access` with the type, address, alignment and first bit of each piece of a part that memory can take.
  template <class Access>
  void for_each_piece(const leaf &part, Value *address, llvm::Align alignment, Access access) {
    for (std::uint64_t done = 0, bytes = llvm::divideCeil(part.bits, 8); done < bytes;) {
      const std::uint64_t size = part.type->isIntegerTy() ? llvm::bit_floor(bytes - done) : bytes;
      access(part.type->isIntegerTy() ? getIntNTy(8 * size) : part.type,
             CreatePtrAdd(address, getInt64(part.offset + done)), llvm::commonAlignment(alignment, part.offset + done),
             8 * done);
      done += size;
    }
  }

  value_parts load(llvm::Type *type, Value *address, llvm::Align alignment, bool is_volatile) {
    return llvm::map_to_vector<2>(leaves_of(type), [&](const leaf &part) {
      Value *whole = llvm::Constant::getNullValue(part.type);
      for_each_piece(part, address, alignment, [&](llvm::Type *as, Value *at, llvm::Align aligned, unsigned shift) {
        Value *piece = CreateAlignedLoad(as, at, aligned, is_volatile);
        whole = as == part.type ? piece : CreateOr(whole, CreateShl(CreateZExtOrTrunc(piece, part.type), shift));
      });
      return part.bits % 8 != 0 ? CreateAnd(whole, ~0ULL >> (64 - part.bits)) : whole;
    });
  }

  void store(Value *value, Value *address, llvm::Align alignment, bool is_volatile) {
    for (const auto [part, whole] : llvm::zip_equal(leaves_of(value->getType()), parts_of(value)))
      for_each_piece(part, address, alignment, [&](llvm::Type *as, Value *at, llvm::Align aligned, unsigned shift) {
        CreateAlignedStore(as == part.type ? whole : CreateZExtOrTrunc(CreateLShr(whole, shift), as), at, aligned,
                           is_volatile);
      });
  }

  /// The driver's optimiser takes the variable away again.
  value_parts reinterpret(Value *value, llvm::Type *type) {
    if (!value->getType()->isVectorTy() && !type->isVectorTy() && layout_.getTypeSizeInBits(type) == 16)
      return parts_of(value);
    if (value->getType()->isIntOrIntVectorTy(1) || type->isIntOrIntVectorTy(1))
      return {};
    llvm::AllocaInst *variable = llvm::IRBuilder<>(&entry_.getEntryBlock().front()).CreateAlloca(type);
    variable->setAlignment(std::max(variable->getAlign(), llvm::Align(8)));
    store(value, variable, llvm::Align(8), false);
    return load(type, variable, llvm::Align(8), false);
  }

  /// Gives one member of the first operand, or that operand with the second in its place.
  value_parts at_member(Instruction &old, llvm::ArrayRef<unsigned> path, bool inserts) {
    value_parts whole = parts_of(old.getOperand(0));
    llvm::Type *type = old.getOperand(0)->getType();
    Value **first = whole.begin();
    for (const unsigned index : path) {
      if (index >= member_count(type) || !is_split(type))
        return {};
      for (unsigned before = 0; before < index; ++before)
        first += leaves_of(member_type(type, before)).size();
      type = member_type(type, index);
    }
    if (!inserts)
      return {first, first + leaves_of(type).size()};
    llvm::copy(parts_of(old.getOperand(1)), first);
    return whole;
  }

  value_parts result_of(Instruction &old) {
    if (auto *read = llvm::dyn_cast<llvm::LoadInst>(&old))
      return load(old.getType(), read->getPointerOperand(), read->getAlign(), read->isVolatile());
    if (auto *member = llvm::dyn_cast<llvm::ExtractValueInst>(&old))
      return at_member(old, member->getIndices(), false);
    if (auto *member = llvm::dyn_cast<llvm::InsertValueInst>(&old))
      return at_member(old, member->getIndices(), true);
    if (llvm::isa<llvm::PHINode>(old))
      return llvm::map_to_vector<2>(leaves_of(old.getType()),
                                    [&](const leaf &part) -> Value * { return CreatePHI(part.type, 2); });
    if (llvm::isa<llvm::FreezeInst>(old))
      return parts_of(old.getOperand(0));
    if (llvm::isa<llvm::BitCastInst>(old))
      return reinterpret(old.getOperand(0), old.getType());
    if (const auto *index = llvm::dyn_cast<llvm::ConstantInt>(old.operands().end()[-1]);
        index != nullptr && llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(old))
      return at_member(old, index->getLimitedValue(~0U), llvm::isa<llvm::InsertElementInst>(old));

    auto operands = llvm::map_to_vector(old.operand_values(), [&](Value *each) { return parts_of(each); });
    if (llvm::isa<llvm::SelectInst>(old) && !old.getOperand(0)->getType()->isVectorTy()) {
      for (auto [chosen, other] : llvm::zip_equal(operands[1], operands[2]))
        chosen = CreateSelect(old.getOperand(0), chosen, other);
      return operands[1];
    }
    const bool is_integer = has_limbs(old.getType()) || has_limbs(old.getOperand(0)->getType());
    return is_integer && !old.getOperand(0)->getType()->is16bitFPTy() ? compute_on_limbs(*this, old, operands)
                                                                      : value_parts{};
  }

  bool change(Instruction &old) {
    SetInsertPoint(&old);
    if (auto *write = llvm::dyn_cast<llvm::StoreInst>(&old))
      return store(write->getValueOperand(), write->getPointerOperand(), write->getAlign(), write->isVolatile()), true;
    if (llvm::isa<llvm::CallBase>(old) || old.isTerminator() || old.getNumOperands() == 0)
      return false;
    const value_parts made = result_of(old);
    if (made.empty() && !old.getType()->isEmptyTy())
      return false;
    if (is_split(old.getType())) {
      parts_[&old] = made;
      return true;
    }
    old.replaceAllUsesWith(made.front());
    return true;
  }

  llvm::Function &entry_;
  const llvm::DataLayout &layout_;
  splitting which_;
  llvm::DenseMap<const Value *, value_parts> parts_;
};

} // namespace

bool split_values(llvm::Function &entry, splitting which) { return splitter(entry, which).run(); }

} // namespace sheath::codegen::spirv
