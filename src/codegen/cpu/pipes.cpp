#include "codegen/cpu/pipes.hpp"

#include "ir/pipes.hpp"

#include <sheath/abi/pipes.hpp>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace sheath::codegen::cpu {
namespace {

constexpr llvm::StringLiteral attribute = "sheath-pipes";

class pipe_call {
public:
  explicit pipe_call(llvm::CallInst &call)
      : call_(call), builder_(&call), end_(builder_.CreateIntToPtr(call.getArgOperand(0), builder_.getPtrTy())) {}

  void lower() {
    const llvm::StringRef operation = ir::pipe_operation(call_);
    if (operation == "await" || operation == "poll")
      refill(operation == "await");
    if (operation == "poll")
      call_.replaceAllUsesWith(builder_.CreateZExt(is_ready(), call_.getType()));
    if (operation == "load")
      call_.replaceAllUsesWith(builder_.CreateZExt(
          builder_.CreateAlignedLoad(word_type(), word_address(), llvm::Align(1)), call_.getType()));
    if (operation == "store")
      builder_.CreateAlignedStore(builder_.CreateTrunc(call_.getArgOperand(3), word_type()), word_address(),
                                  llvm::Align(1));
    if (operation == "advance")
      advance();
    call_.eraseFromParent();
  }

private:
  llvm::Value *field(std::size_t offset) { return builder_.CreateInBoundsPtrAdd(end_, builder_.getInt64(offset)); }
  llvm::Value *read(std::size_t offset) { return builder_.CreateLoad(builder_.getInt64Ty(), field(offset)); }
  llvm::Value *position() { return read(offsetof(abi::pipe_end, position)); }
  llvm::Value *is_ready() { return builder_.CreateICmpNE(position(), read(offsetof(abi::pipe_end, limit))); }

  llvm::Type *word_type() {
    return builder_.getIntNTy(8 * llvm::cast<llvm::ConstantInt>(call_.getArgOperand(2))->getZExtValue());
  }

  llvm::Value *word_address() {
    llvm::Value *element = builder_.CreateAdd(read(offsetof(abi::pipe_end, origin)), position());
    return builder_.CreateIntToPtr(builder_.CreateAdd(element, call_.getArgOperand(1)), builder_.getPtrTy());
  }

  void refill(bool blocks) {
    builder_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
        builder_.CreateNot(is_ready()), &call_, false, llvm::MDBuilder(call_.getContext()).createBranchWeights(1, 16)));
    const llvm::FunctionCallee callee = call_.getModule()->getOrInsertFunction(
        "__sheath_pipe_refill", builder_.getVoidTy(), builder_.getPtrTy(), builder_.getInt32Ty());
    builder_.CreateCall(callee, {end_, builder_.getInt32(blocks)})->setDoesNotThrow();
    builder_.SetInsertPoint(&call_);
  }

  void advance() {
    llvm::Value *next = builder_.CreateAdd(position(), call_.getArgOperand(1));
    builder_.CreateStore(next, field(offsetof(abi::pipe_end, position)))->setAtomic(llvm::AtomicOrdering::Release);
  }

  llvm::CallInst &call_;
  llvm::IRBuilder<> builder_;
  llvm::Value *end_;
};

} // namespace

void lower_pipes(llvm::Function &kernel) {
  llvm::SmallVector<llvm::CallInst *> calls;
  for (llvm::Instruction &instruction : llvm::instructions(kernel))
    if (!ir::pipe_operation(instruction).empty())
      calls.push_back(llvm::cast<llvm::CallInst>(&instruction));
  if (calls.empty())
    return;
  kernel.addFnAttr(attribute);
  // A pipe orders memory: the kernel at the other end may change a buffer, and then say so.
  for (llvm::Argument &parameter : kernel.args())
    parameter.removeAttr(llvm::Attribute::NoAlias);
  for (llvm::Instruction &instruction : llvm::instructions(kernel))
    instruction.setMetadata(llvm::LLVMContext::MD_invariant_load, nullptr);
  for (llvm::CallInst *call : calls) {
    if (ir::pipe_operation(*call) == "request")
      call->getCalledFunction()->setMemoryEffects(llvm::MemoryEffects::unknown());
    else
      pipe_call(*call).lower();
  }
}

bool had_pipes(const llvm::Function &function) { return function.hasFnAttribute(attribute); }

} // namespace sheath::codegen::cpu
