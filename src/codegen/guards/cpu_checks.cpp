#include "codegen/guards/checks.hpp"

#include "ir/builtins.hpp"

#include <llvm/IR/MDBuilder.h>

namespace sheath::codegen::guards {
namespace {

void call_failure(llvm::IRBuilder<> &builder, const check_mark &mark) {
  llvm::SmallVector<llvm::Value *> arguments{mark.tag(), mark.position()};
  for (const ir::builtin id : {ir::builtin::local_id, ir::builtin::group_id})
    for (unsigned axis = 0; axis < 3; ++axis)
      arguments.push_back(ir::call(builder, id, builder.getInt32(axis)));
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *each : arguments)
    types.push_back(each->getType());
  auto *failure = llvm::cast<llvm::Function>(
      mark.call->getModule()
          ->getOrInsertFunction("__sheath_fail_check", llvm::FunctionType::get(builder.getVoidTy(), types, false))
          .getCallee());
  failure->setDoesNotReturn();
  failure->setDoesNotThrow();
  failure->setOnlyAccessesInaccessibleMemory(); // so what the work-item was about to store may be lost
  failure->addFnAttr(llvm::Attribute::Cold);
  builder.CreateCall(failure, arguments);
}

} // namespace

void lower_checks_for_cpu(llvm::Function &kernel) {
  const std::vector<check_mark> marks = marks_of(kernel);
  for (const check_mark &mark : llvm::reverse(marks)) { // so that no split moves more than the rest of one check
    llvm::BasicBlock *before = mark.call->getParent();
    llvm::BasicBlock *passed = before->splitBasicBlock(mark.call, "passed");
    llvm::IRBuilder<> builder(before->getTerminator());
    auto *failed = llvm::BasicBlock::Create(kernel.getContext(), "failed", &kernel);
    builder.CreateCondBr(mark.passes(), passed, failed,
                         llvm::MDBuilder(kernel.getContext()).createLikelyBranchWeights());
    before->back().eraseFromParent();
    builder.SetInsertPoint(failed);
    call_failure(builder, mark);
    builder.CreateUnreachable();
    mark.call->eraseFromParent();
  }
}

} // namespace sheath::codegen::guards
