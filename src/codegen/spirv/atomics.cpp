#include "codegen/spirv/library.hpp"
#include "codegen/spirv/passes.hpp"
#include "ir/builtins.hpp"

#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace sheath::codegen::spirv {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

constexpr std::pair<AtomicRMWInst::BinOp, llvm::StringRef> instructions[] = {
    {AtomicRMWInst::Xchg, "Exchange"}, {AtomicRMWInst::Add, "IAdd"}, {AtomicRMWInst::Sub, "ISub"},
    {AtomicRMWInst::And, "And"},       {AtomicRMWInst::Or, "Or"},    {AtomicRMWInst::Xor, "Xor"},
    {AtomicRMWInst::Min, "SMin"},      {AtomicRMWInst::Max, "SMax"}, {AtomicRMWInst::UMin, "UMin"},
    {AtomicRMWInst::UMax, "UMax"}};

llvm::StringRef instruction_for(const AtomicRMWInst &update) {
  const auto *row = llvm::find_if(instructions, [&](const auto &each) { return each.first == update.getOperation(); });
  return row != std::end(instructions) ? row->second : "";
}

/// An atomic object, and the word of at least 32 bits that it is part of.
class enclosing_word : public llvm::IRBuilder<> {
public:
  enclosing_word(llvm::Instruction &atomic, llvm::Value *address, llvm::Type *type)
      : IRBuilder(&atomic), atomic_(atomic), type_(type),
        bits_(getIntNTy(atomic.getDataLayout().getTypeSizeInBits(type))),
        word_(bits_->getBitWidth() < 32 ? getInt32Ty() : bits_), address_(address),
        shift_(llvm::ConstantInt::get(word_, 0)) {
    if (word_ == bits_)
      return;
    llvm::Value *skew = CreateAnd(CreatePtrToInt(address, getInt64Ty()), 3);
    address_ = CreatePtrAdd(address, CreateNeg(skew));
    shift_ = CreateShl(CreateTrunc(skew, word_), 3);
  }

  llvm::Value *load(AtomicOrdering order) { return part_of(load_word(order)); }

  /// Stores what `change` makes of the object, and gives what it was.
  llvm::Value *update(AtomicOrdering order, llvm::function_ref<llvm::Value *(llvm::Value *)> change) {
    llvm::Value *first = load_word(AtomicOrdering::Monotonic);
    llvm::BasicBlock *before = GetInsertBlock(), *after = before->splitBasicBlock(&atomic_);
    auto *again = llvm::BasicBlock::Create(getContext(), "retry", before->getParent(), after);
    before->getTerminator()->setSuccessor(0, again);
    SetInsertPoint(again);
    llvm::PHINode *seen = CreatePHI(word_, 2);
    llvm::Value *old = part_of(seen), *changed = CreateBitOrPointerCast(change(old), bits_);
    llvm::Value *difference = CreateXor(changed, CreateBitOrPointerCast(old, bits_));
    llvm::Value *desired = word_ == bits_ ? changed : CreateXor(seen, CreateShl(CreateZExt(difference, word_), shift_));
    llvm::Value *outcome = CreateAtomicCmpXchg(address_, seen, desired, {}, order,
                                               llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order), scope());
    seen->addIncoming(first, before);
    seen->addIncoming(CreateExtractValue(outcome, 0), again);
    CreateCondBr(CreateExtractValue(outcome, 1), after, again);
    SetInsertPoint(&atomic_);
    return old;
  }

private:
  llvm::SyncScope::ID scope() const { return *llvm::getAtomicSyncScopeID(&atomic_); }

  llvm::Value *load_word(AtomicOrdering order) {
    llvm::LoadInst *word = CreateLoad(word_, address_);
    word->setAtomic(order, scope());
    return word;
  }
  llvm::Value *part_of(llvm::Value *word) {
    return CreateBitOrPointerCast(CreateTrunc(CreateLShr(word, shift_), bits_), type_);
  }

  llvm::Instruction &atomic_;
  llvm::Type *type_;
  llvm::IntegerType *bits_, *word_;
  llvm::Value *address_, *shift_;
};

bool is_word(const llvm::Type *type) { return type->isIntegerTy(32) || type->isIntegerTy(64) || type->isPointerTy(); }

/// Null for an atomic that OpenCL has.
llvm::Value *expanded(llvm::Instruction &atomic) {
  if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&atomic); load != nullptr && !is_word(load->getType()))
    return enclosing_word(atomic, load->getPointerOperand(), load->getType()).load(load->getOrdering());
  if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&atomic); store && !is_word(store->getValueOperand()->getType()))
    return enclosing_word(atomic, store->getPointerOperand(), store->getValueOperand()->getType())
        .update(store->getOrdering(), [&](llvm::Value *) { return store->getValueOperand(); });
  if (auto *update = llvm::dyn_cast<AtomicRMWInst>(&atomic);
      update != nullptr && (!is_word(update->getType()) || instruction_for(*update).empty())) {
    enclosing_word word(atomic, update->getPointerOperand(), update->getType());
    return word.update(update->getOrdering(), [&](llvm::Value *old) {
      return llvm::buildAtomicRMWValue(update->getOperation(), word, old, update->getValOperand());
    });
  }
  auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic);
  if (exchange == nullptr || is_word(exchange->getCompareOperand()->getType()))
    return nullptr;
  enclosing_word word(atomic, exchange->getPointerOperand(), exchange->getCompareOperand()->getType());
  llvm::Value *is_equal = nullptr;
  llvm::Value *old = word.update(exchange->getMergedOrdering(), [&](llvm::Value *seen) {
    is_equal = word.CreateICmpEQ(seen, exchange->getCompareOperand());
    return word.CreateSelect(is_equal, exchange->getNewValOperand(), seen);
  });
  return word.CreateInsertValue(word.CreateInsertValue(llvm::PoisonValue::get(atomic.getType()), old, 0), is_equal, 1);
}

/// SPIR-V's memory semantics. An order covers local and global memory.
unsigned semantics_of(AtomicOrdering order) {
  constexpr unsigned acquire = 0x2, release = 0x4, both = 0x8, sequential = 0x10, all_memory = 0x300;
  const bool acquires = llvm::isAcquireOrStronger(order), releases = llvm::isReleaseOrStronger(order);
  if (order == AtomicOrdering::SequentiallyConsistent)
    return sequential | all_memory;
  return acquires && releases ? both | all_memory
         : acquires           ? acquire | all_memory
         : releases           ? release | all_memory
                              : 0;
}

/// In the order of `abi::scope`. One of our sub-groups need not lie within one of the driver's.
constexpr unsigned scopes[] = {2, 2, 2, 1, 0};

llvm::Value *group_barrier(llvm::Instruction &old) {
  llvm::IRBuilder<> builder(&old);
  llvm::Value *group = builder.getInt32(scopes[static_cast<int>(abi::scope::work_group)]);
  return call_built_in(builder, "__spirv_ControlBarrier", builder.getVoidTy(),
                       {group, group, builder.getInt32(semantics_of(AtomicOrdering::SequentiallyConsistent))});
}

llvm::Value *lowered(llvm::Instruction &atomic) {
  llvm::IRBuilder<> builder(&atomic);
  llvm::Value *scope = builder.getInt32(scopes[static_cast<int>(ir::scope_of(atomic))]);
  const auto order = [&](AtomicOrdering which) { return builder.getInt32(semantics_of(which)); };
  const auto call = [&](const llvm::Twine &name, llvm::Type *result, llvm::ArrayRef<llvm::Value *> arguments) {
    return call_built_in(builder, ("__spirv_" + name).str(), result, arguments);
  };
  if (auto *fence = llvm::dyn_cast<llvm::FenceInst>(&atomic))
    return call("MemoryBarrier", atomic.getType(), {scope, order(fence->getOrdering())});
  if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&atomic))
    return call("AtomicLoad", atomic.getType(), {load->getPointerOperand(), scope, order(load->getOrdering())});
  if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&atomic))
    return call("AtomicStore", atomic.getType(),
                {store->getPointerOperand(), scope, order(store->getOrdering()), store->getValueOperand()});
  if (auto *update = llvm::dyn_cast<AtomicRMWInst>(&atomic))
    return call("Atomic" + instruction_for(*update), atomic.getType(),
                {update->getPointerOperand(), scope, order(update->getOrdering()), update->getValOperand()});
  auto &exchange = llvm::cast<llvm::AtomicCmpXchgInst>(atomic);
  llvm::Value *expected = exchange.getCompareOperand();
  llvm::Value *old = call("AtomicCompareExchange", expected->getType(),
                          {exchange.getPointerOperand(), scope, order(exchange.getMergedOrdering()),
                           order(exchange.getFailureOrdering()), exchange.getNewValOperand(), expected});
  llvm::Value *pair = builder.CreateInsertValue(llvm::PoisonValue::get(atomic.getType()), old, 0);
  return builder.CreateInsertValue(pair, builder.CreateICmpEQ(old, expected), 1);
}

} // namespace

void expand_atomics(llvm::Function &entry) {
  for (llvm::Instruction *each : instructions_of(entry))
    if (each->isAtomic())
      replace(*each, expanded(*each));
}

void lower_atomics(llvm::Function &entry) {
  for (llvm::Instruction *each : instructions_of(entry))
    if (each->isAtomic())
      replace(*each, lowered(*each));
    else if (llvm::is_contained({ir::builtin::barrier, ir::builtin::sub_group_barrier}, ir::builtin_of(*each)))
      replace(*each, group_barrier(*each));
}

} // namespace sheath::codegen::spirv
