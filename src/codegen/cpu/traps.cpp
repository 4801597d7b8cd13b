#include "codegen/cpu/traps.hpp"

#include "ir/calls.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::cpu {
namespace {

/// Its operands are the condition, the callee and the callee's arguments.
constexpr llvm::StringLiteral trap_name = "sheath.trap_if";

llvm::FunctionCallee declare_trap(llvm::Module &module) {
  llvm::IRBuilder<> types(module.getContext());
  llvm::FunctionCallee trap = module.getOrInsertFunction(
      trap_name, llvm::FunctionType::get(types.getVoidTy(), {types.getInt1Ty(), types.getPtrTy()}, true));
  auto &function = *llvm::cast<llvm::Function>(trap.getCallee());
  function.setDoesNotThrow();
  function.setOnlyAccessesInaccessibleMemory();
  function.addParamAttr(0, llvm::Attribute::NoUndef);
  return trap;
}

/// The instructions from the start of `block` up to a call that never returns. Empty unless that call always follows,
/// and those before it may be done in any case.
llvm::SmallVector<llvm::Instruction *> way_to_failure(llvm::BasicBlock *block) {
  constexpr unsigned most_blocks = 4;
  llvm::SmallVector<llvm::Instruction *> way;
  for (unsigned count = 0; block != nullptr && count < most_blocks; ++count, block = block->getSingleSuccessor()) {
    for (llvm::Instruction &step : *block) {
      way.push_back(&step);
      const auto *call = llvm::dyn_cast<llvm::CallInst>(&step);
      if (call != nullptr && call->doesNotReturn() && call->getCalledFunction() != nullptr &&
          !call->getCalledFunction()->isIntrinsic())
        return way;
      if (!llvm::isa<llvm::PHINode, llvm::BranchInst>(step) && !llvm::isSafeToSpeculativelyExecute(&step))
        return {};
    }
  }
  return {};
}

void replace_with_trap(llvm::BranchInst &branch, unsigned side, llvm::ArrayRef<llvm::Instruction *> way) {
  llvm::IRBuilder<> builder(&branch);
  llvm::DenseMap<llvm::Value *, llvm::Value *> copies;
  const auto copy_of = [&](llvm::Value *value) { return copies.lookup_or(value, value); };
  llvm::BasicBlock *from = branch.getParent();
  for (llvm::Instruction *step : way.drop_back()) {
    if (step->isTerminator()) {
      from = step->getParent();
    } else if (auto *phi = llvm::dyn_cast<llvm::PHINode>(step)) {
      llvm::Value *incoming = copy_of(phi->getIncomingValueForBlock(from));
      copies[phi] = incoming;
    } else {
      llvm::Instruction *copy = builder.Insert(step->clone());
      copy->dropUBImplyingAttrsAndMetadata();
      for (llvm::Use &operand : copy->operands())
        operand = copy_of(operand);
      copies[step] = copy;
    }
  }
  const auto &failure = *llvm::cast<llvm::CallInst>(way.back());
  llvm::SmallVector<llvm::Value *> operands{
      side == 0 ? branch.getCondition() : builder.CreateNot(branch.getCondition()), failure.getCalledFunction()};
  llvm::append_range(operands, llvm::map_range(failure.args(), copy_of));
  builder.CreateCall(declare_trap(*branch.getModule()), operands)->setDebugLoc(failure.getDebugLoc());
  branch.getSuccessor(side)->removePredecessor(branch.getParent(), true);
  builder.CreateBr(branch.getSuccessor(1 - side));
  branch.eraseFromParent();
}

} // namespace

bool gather_traps(llvm::Function &item) {
  bool found = false;
  for (llvm::BasicBlock &block : item) {
    auto *branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (branch == nullptr || !branch->isConditional())
      continue;
    for (const unsigned side : {0, 1}) {
      if (const auto way = way_to_failure(branch->getSuccessor(side)); !way.empty()) {
        replace_with_trap(*branch, side, way);
        found = true;
        break;
      }
    }
  }
  return found;
}

llvm::Value *trap_condition(const llvm::Instruction &instruction) {
  return ir::callee_name(instruction) == trap_name ? instruction.getOperand(0) : nullptr;
}

void build_failure(llvm::IRBuilderBase &builder, const llvm::CallInst &trap,
                   llvm::function_ref<llvm::Value *(llvm::Value *)> translate) {
  builder.SetCurrentDebugLocation(trap.getDebugLoc());
  builder.CreateCall(llvm::cast<llvm::Function>(trap.getArgOperand(1)),
                     llvm::map_to_vector(llvm::drop_begin(trap.args(), 2), translate));
  builder.CreateUnreachable();
}

void lower_traps(llvm::Function &item) {
  std::vector<llvm::CallInst *> traps;
  for (llvm::Instruction &instruction : llvm::instructions(item))
    if (trap_condition(instruction) != nullptr)
      traps.push_back(llvm::cast<llvm::CallInst>(&instruction));
  for (llvm::CallInst *trap : llvm::reverse(traps)) {
    llvm::Instruction *end =
        llvm::SplitBlockAndInsertIfThen(trap_condition(*trap), trap->getIterator(), true,
                                        llvm::MDBuilder(item.getContext()).createUnlikelyBranchWeights());
    llvm::IRBuilder<> builder(end->getParent());
    end->eraseFromParent();
    build_failure(builder, *trap, [](llvm::Value *same) { return same; });
    trap->eraseFromParent();
  }
}

} // namespace sheath::codegen::cpu
