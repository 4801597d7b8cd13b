#include "codegen/guards/gpu_exits.hpp"

#include "codegen/ptx/passes.hpp"
#include "ir/builtins.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>

namespace sheath::codegen::guards {
namespace {

constexpr llvm::StringLiteral exit_name = "__sheath_exit_if_failed";

enum exit_operand : unsigned { is_sound, tag, position, ends_round, header_offset, pointer_count };

bool is_exit(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == exit_name;
}

bool is_set(const llvm::Instruction &exit, exit_operand which) {
  const auto *flag = llvm::dyn_cast<llvm::ConstantInt>(exit.getOperand(which));
  return flag != nullptr && flag->isOne();
}

/// The last exit that every round of a loop passes, or null.
const llvm::Instruction *last_exit_of(const llvm::Loop &loop, const llvm::DominatorTree &dominators) {
  for (const llvm::DomTreeNode *node = loop.getLoopLatch() != nullptr ? dominators.getNode(loop.getLoopLatch())
                                                                      : nullptr;
       node != nullptr && loop.contains(node->getBlock()); node = node->getIDom())
    for (const llvm::Instruction &instruction : llvm::reverse(*node->getBlock()))
      if (is_exit(instruction) && is_set(instruction, ends_round) &&
          llvm::none_of(loop.getSubLoops(), [&](const llvm::Loop *inner) { return inner->contains(&instruction); }))
        return &instruction;
  return nullptr;
}

/// Erases the others.
std::vector<llvm::Instruction *> needed_exits(llvm::Function &entry) {
  const llvm::DominatorTree dominators(entry);
  const llvm::LoopInfo loops(dominators);
  llvm::DenseMap<const llvm::Loop *, const llvm::Instruction *> last;
  for (const llvm::Loop *loop : loops.getLoopsInPreorder())
    last[loop] = last_exit_of(*loop, dominators);
  std::vector<llvm::Instruction *> needed;
  for (llvm::Instruction &exit : llvm::make_early_inc_range(llvm::instructions(entry))) {
    if (!is_exit(exit))
      continue;
    const llvm::Loop *loop = loops.getLoopFor(exit.getParent());
    const bool is_spare = loop == nullptr || (last[loop] != nullptr && last[loop] != &exit);
    if (is_set(exit, is_sound) || (is_set(exit, ends_round) && is_spare))
      exit.eraseFromParent();
    else
      needed.push_back(&exit);
  }
  return needed;
}

/// Builds the block that fills in the device's `abi::failed_check`, unless another work-item has.
class reporter : llvm::IRBuilder<> {
public:
  reporter(llvm::Function &entry, const llvm::Instruction &any_exit)
      : IRBuilder(llvm::BasicBlock::Create(entry.getContext(), "failed", &entry)), entry_(entry),
        tag_(CreatePHI(getInt32Ty(), 2)), position_(CreatePHI(getInt64Ty(), 2)),
        header_(CreatePtrAdd(entry.getArg(0), any_exit.getOperand(header_offset))),
        record_(CreateIntToPtr(read(header_, offsetof(abi::guard_header, record)), getPtrTy(ir::space::global))),
        code_(read(header_, offsetof(abi::guard_header, code))) {
    auto *done = llvm::BasicBlock::Create(getContext(), "reported", &entry);
    claim(done);
    describe(llvm::cast<llvm::ConstantInt>(any_exit.getOperand(pointer_count))->getZExtValue());
    CreateIntrinsic(llvm::Intrinsic::nvvm_membar_sys, {});
    write(offsetof(abi::failed_check, state), getInt32(abi::failed_check::written));
    CreateBr(done);
    SetInsertPoint(done);
    CreateRetVoid();
  }

  void branch_from(llvm::Instruction &exit) {
    llvm::BasicBlock *before = exit.getParent();
    llvm::BasicBlock *after = before->splitBasicBlock(&exit, "sound");
    before->back().eraseFromParent();
    SetInsertPoint(before);
    CreateCondBr(exit.getOperand(is_sound), after, tag_->getParent(),
                 llvm::MDBuilder(getContext()).createLikelyBranchWeights());
    tag_->addIncoming(exit.getOperand(tag), before);
    position_->addIncoming(exit.getOperand(position), before);
    exit.eraseFromParent();
  }

private:
  llvm::Value *read(llvm::Value *from, std::size_t offset) {
    return CreateLoad(getInt64Ty(), CreatePtrAdd(from, getInt64(offset)));
  }
  void write(std::size_t offset, llvm::Value *value) {
    CreateStore(value, CreatePtrAdd(record_, getInt64(offset)), true);
  }

  void go_on_if(llvm::Value *condition, llvm::BasicBlock *otherwise) {
    auto *next = llvm::BasicBlock::Create(getContext(), "claiming", &entry_);
    CreateCondBr(condition, next, otherwise);
    SetInsertPoint(next);
  }

  /// The record is across the bus, where a million atomics would take seconds. So each work-item looks first.
  void claim(llvm::BasicBlock *otherwise) {
    static_assert(offsetof(abi::failed_check, state) == 0);
    constexpr llvm::AtomicOrdering relaxed = llvm::AtomicOrdering::Monotonic;
    llvm::Value *vacant = getInt32(abi::failed_check::vacant);
    write(offsetof(abi::failed_check, abandoned), code_);
    go_on_if(CreateICmpEQ(CreateLoad(getInt32Ty(), record_, true), vacant), otherwise);
    go_on_if(CreateExtractValue(CreateAtomicCmpXchg(record_, vacant, getInt32(abi::failed_check::claimed), {}, relaxed,
                                                    relaxed, ir::sync_scope(getContext(), abi::scope::device)),
                                1),
             otherwise);
  }

  void describe(std::uint64_t pointers) {
    write(offsetof(abi::failed_check, tag), tag_);
    write(offsetof(abi::failed_check, code), code_);
    write(offsetof(abi::failed_check, position), position_);
    for (unsigned axis = 0; axis < 3; ++axis) {
      const auto ask = [&](ir::builtin which) {
        return CreateZExt(ir::call(*this, which, getInt32(axis)), getInt64Ty());
      };
      llvm::Value *group = ask(ir::builtin::group_id);
      llvm::Value *first = CreateMul(group, ask(ir::builtin::local_size));
      write(offsetof(abi::failed_check, work_item) + axis * sizeof(std::uint64_t),
            CreateAdd(first, ask(ir::builtin::local_id)));
    }
    if (pointers == 0)
      return;
    llvm::Value *region = CreateZExt(CreateAnd(tag_, (1U << abi::region_bits) - 1), getInt64Ty());
    region = CreateBinaryIntrinsic(llvm::Intrinsic::umin, region, getInt64(pointers - 1));
    llvm::Value *limits = CreatePtrAdd(header_, CreateMul(region, getInt64(sizeof(abi::bounds))));
    for (const std::size_t field : {offsetof(abi::bounds, before), offsetof(abi::bounds, size)})
      write(offsetof(abi::failed_check, limits) + field, read(limits, sizeof(abi::guard_header) + field));
  }

  llvm::Function &entry_;
  llvm::PHINode *tag_, *position_;
  llvm::Value *header_, *record_, *code_;
};

} // namespace

void mark_exit(llvm::IRBuilder<> &builder, const failure_state &state, const kernel_guards &guarded, bool ends_round) {
  llvm::Type *flag = builder.getInt1Ty(), *word = builder.getInt64Ty();
  llvm::FunctionCallee exit = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      exit_name, builder.getVoidTy(), flag, builder.getInt32Ty(), word, flag, word, word);
  auto &declared = *llvm::cast<llvm::Function>(exit.getCallee());
  declared.setOnlyAccessesInaccessibleMemory();
  declared.setDoesNotThrow();
  declared.setWillReturn();
  declared.setNoSync();
  declared.addFnAttr(llvm::Attribute::NoMerge);
  builder.CreateCall(exit, {state.is_sound, state.tag, state.position, builder.getInt1(ends_round),
                            builder.getInt64(guarded.header_offset), builder.getInt64(guarded.pointers.size())});
}

void finish_gpu_checks(llvm::Function &entry) {
  if (llvm::none_of(llvm::instructions(entry), is_exit))
    return;
  const std::vector<llvm::Instruction *> exits = needed_exits(entry);
  if (exits.empty())
    return;
  // What the optimiser found out about the entry's use of memory no longer holds.
  entry.removeFnAttr(llvm::Attribute::Memory);
  for (llvm::Argument &parameter : entry.args())
    parameter.removeAttr(llvm::Attribute::ReadNone);
  reporter failed(entry, *exits.front());
  for (llvm::Instruction *exit : exits)
    failed.branch_from(*exit);
  ptx::lower_builtins(entry);
}

} // namespace sheath::codegen::guards
