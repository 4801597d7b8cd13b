#include "codegen/cpu/resumable.hpp"

#include "codegen/cpu/waits.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace sheath::codegen::cpu {
namespace {

/// The most instructions that are repeated to save a place in the frame.
constexpr int recomputing_budget = 10;

/// Whether `value` follows from the function's arguments within `budget` cheap instructions, which it spends.
bool follows_from_arguments(const llvm::Value *value, int &budget) {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr)
    return true;
  const bool is_cheap = llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::GetElementPtrInst,
                                  llvm::InsertElementInst, llvm::ShuffleVectorInst>(instruction) &&
                        !instruction->isIntDivRem() && !instruction->getType()->isFPOrFPVectorTy();
  --budget;
  return is_cheap && budget >= 0 && llvm::all_of(instruction->operands(), [&](const llvm::Value *operand) {
           return follows_from_arguments(operand, budget);
         });
}

llvm::Value *recompute(llvm::IRBuilder<> &builder, llvm::Value *value) {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr)
    return value;
  llvm::Instruction *copy = instruction->clone();
  for (llvm::Use &operand : copy->operands())
    operand = recompute(builder, operand);
  return builder.Insert(copy);
}

class splitter {
public:
  splitter(llvm::Function &item, scheduling kind) : item_(item), kind_(kind), builder_(item.getContext()) {
    layout_.add(kind == scheduling::general ? sizeof(abi::wait_state) : sizeof(abi::wait_state::resume),
                llvm::Align(alignof(abi::wait_state)));
    item.addParamAttr(item_parameter::frame, llvm::Attribute::NoAlias);
    record_returns();
    add_dispatch();
    move_variables();
  }

  std::uint64_t frame_size() const { return llvm::alignTo(layout_.size, layout_.alignment); }

  void cut_at(llvm::CallInst &wait) {
    llvm::BasicBlock *before = wait.getParent();
    llvm::BasicBlock *after = before->splitBasicBlock(&wait);
    llvm::ConstantInt *place = builder_.getInt32(dispatch_->getNumCases());
    dispatch_->addCase(place, after);
    before->getTerminator()->eraseFromParent();

    builder_.SetInsertPoint(before);
    builder_.SetCurrentDebugLocation(wait.getDebugLoc());
    if (kind_ == scheduling::general) {
      suspend(*wait_of(wait));
      store(place, offsetof(abi::wait_state, place));
      for (const auto [index, operand] : llvm::enumerate(wait.args()))
        store(operand, offsetof(abi::wait_state, operands) + index * sizeof(std::uint32_t));
    } else {
      store(place, offsetof(abi::wait_state, resume));
    }
    builder_.CreateRet(builder_.getTrue());

    builder_.SetInsertPoint(&wait);
    if (!wait.getType()->isVoidTy())
      wait.replaceAllUsesWith(builder_.CreateLoad(wait.getType(), in_frame(offsetof(abi::wait_state, result))));
    wait.eraseFromParent();
  }

  /// Gives each use that can now be reached without passing its definition the value from an earlier round.
  void keep_values(bool recomputes) {
    const llvm::DominatorTree dominators(item_);
    std::vector<std::pair<llvm::Instruction *, std::vector<llvm::Use *>>> kept;
    for (llvm::Instruction &value : llvm::instructions(item_)) {
      std::vector<llvm::Use *> uses;
      for (llvm::Use &use : value.uses())
        if (!dominators.dominates(&value, use))
          uses.push_back(&use);
      if (!uses.empty())
        kept.emplace_back(&value, std::move(uses));
    }
    // No use changes until the end, so that what is recomputed still has its original operands.
    std::vector<std::pair<llvm::Use *, llvm::Value *>> replacements;
    for (const auto &[value, uses] : kept) {
      int budget = recomputing_budget;
      const bool is_recomputed = recomputes && follows_from_arguments(value, budget);
      const std::uint64_t offset = is_recomputed ? 0 : save(*value);
      llvm::DenseMap<llvm::Instruction *, llvm::Value *> restored; // a phi may name one edge twice
      for (llvm::Use *use : uses) {
        llvm::Instruction *place = place_of(*use);
        builder_.SetInsertPoint(place);
        llvm::Value *&here = restored[place];
        if (here == nullptr)
          here = is_recomputed ? recompute(builder_, value)
                               : builder_.CreateAlignedLoad(value->getType(), in_frame(offset), alignment_of(*value));
        replacements.emplace_back(use, here);
      }
    }
    for (const auto [use, value] : replacements)
      use->set(value);
  }

private:
  static llvm::Instruction *place_of(const llvm::Use &use) {
    auto *phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
    return phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : llvm::cast<llvm::Instruction>(use.getUser());
  }

  llvm::Align alignment_of(const llvm::Value &value) const {
    return std::min(item_.getDataLayout().getABITypeAlign(value.getType()), llvm::Align(64));
  }

  llvm::Value *in_frame(std::uint64_t offset, unsigned base = item_parameter::frame) {
    return builder_.CreateInBoundsPtrAdd(item_.getArg(base), builder_.getInt64(offset));
  }

  void store(llvm::Value *value, std::uint64_t offset) { builder_.CreateStore(value, in_frame(offset)); }

  std::uint64_t save(llvm::Instruction &value) {
    const std::uint64_t offset =
        layout_.add(item_.getDataLayout().getTypeAllocSize(value.getType()), alignment_of(value));
    builder_.SetInsertPoint(*value.getInsertionPointAfterDef());
    builder_.CreateAlignedStore(&value, in_frame(offset), alignment_of(value));
    return offset;
  }

  void suspend(abi::wait_kind until) {
    store(builder_.getInt32(abi::stay_suspended), offsetof(abi::wait_state, resume));
    if (kind_ == scheduling::general)
      store(builder_.getInt32(static_cast<std::uint32_t>(until)), offsetof(abi::wait_state, kind));
  }

  void record_returns() {
    for (llvm::BasicBlock &block : item_) {
      if (!llvm::isa<llvm::ReturnInst>(block.getTerminator()))
        continue;
      builder_.SetInsertPoint(block.getTerminator());
      suspend(abi::wait_kind::returned);
    }
  }

  void add_dispatch() {
    llvm::BasicBlock *start = &item_.getEntryBlock();
    auto *entry = llvm::BasicBlock::Create(item_.getContext(), "dispatch", &item_, start);
    auto *idle = llvm::BasicBlock::Create(item_.getContext(), "idle", &item_);
    builder_.SetCurrentDebugLocation({});
    builder_.SetInsertPoint(idle);
    builder_.CreateRet(builder_.getFalse());
    builder_.SetInsertPoint(entry);
    llvm::Value *resume = builder_.CreateLoad(builder_.getInt32Ty(), in_frame(offsetof(abi::wait_state, resume)));
    dispatch_ = builder_.CreateSwitch(
        builder_.CreateSelect(item_.getArg(item_parameter::starts), builder_.getInt32(0), resume), idle);
    dispatch_->addCase(builder_.getInt32(0), start);
  }

  /// Private variables must outlive a round, so they move from the stack into the frame.
  void move_variables() {
    std::vector<llvm::AllocaInst *> variables;
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(item_))) {
      if (instruction.isLifetimeStartOrEnd())
        instruction.eraseFromParent();
      else if (auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        variables.push_back(variable);
    }
    builder_.SetInsertPoint(dispatch_);
    // A debugger finds the variables through this, since it loses track of registers.
    llvm::AllocaInst *frame_address = builder_.CreateAlloca(builder_.getPtrTy());
    builder_.CreateStore(item_.getArg(item_parameter::frame_variables), frame_address);
    llvm::DIBuilder debug(*item_.getParent());
    for (llvm::AllocaInst *variable : variables) {
      const llvm::Align own = variable->getAlign();
      const llvm::Align given = std::min(own, llvm::Align(abi::group_memory_alignment));
      const std::uint64_t slack = own.value() - given.value();
      const std::uint64_t size = variable->getAllocationSize(item_.getDataLayout())->getFixedValue();
      const std::uint64_t offset = layout_.add(size + slack, given) + slack;
      llvm::Value *address = in_frame(offset, item_parameter::frame_variables);
      if (slack == 0)
        llvm::replaceDbgDeclare(variable, frame_address, debug, llvm::DIExpression::DerefBefore,
                                static_cast<int>(offset));
      else
        address = builder_.CreateIntrinsic(builder_.getPtrTy(), llvm::Intrinsic::ptrmask,
                                           {address, builder_.getInt64(-own.value())});
      variable->replaceAllUsesWith(address);
      variable->eraseFromParent();
    }
  }

  llvm::Function &item_;
  scheduling kind_;
  llvm::IRBuilder<> builder_;
  memory_layout layout_;
  llvm::SwitchInst *dispatch_ = nullptr;
};

} // namespace

suspension make_resumable(llvm::Function &item, bool recomputes) {
  const std::vector<llvm::CallInst *> waits = waits_of(item);
  if (waits.empty())
    return {};
  const auto is_barrier = [](const llvm::CallInst *wait) { return wait_of(*wait) == abi::wait_kind::barrier; };
  const scheduling kind = llvm::all_of(waits, is_barrier) ? scheduling::barriers : scheduling::general;
  splitter machine(item, kind);
  for (llvm::CallInst *wait : waits)
    machine.cut_at(*wait);
  machine.keep_values(recomputes);
  return {kind, machine.frame_size()};
}

} // namespace sheath::codegen::cpu
