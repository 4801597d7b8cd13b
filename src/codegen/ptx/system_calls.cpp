#include "codegen/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::codegen::ptx {
namespace {

/// `vprintf` takes the arguments as a struct, each at its natural alignment.
llvm::Value *lower_printf(llvm::IRBuilder<> &builder, llvm::CallInst &call) {
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Value *argument : llvm::drop_begin(call.args()))
    types.push_back(argument->getType());
  llvm::StructType *packed = llvm::StructType::get(call.getContext(), types);
  llvm::BasicBlock &start = call.getFunction()->getEntryBlock();
  llvm::AllocaInst *memory = llvm::IRBuilder<>(&start, start.begin()).CreateAlloca(packed);
  memory->setAlignment(llvm::Align(8));
  for (unsigned i = 0; i < types.size(); ++i)
    builder.CreateStore(call.getArgOperand(i + 1), builder.CreateStructGEP(packed, memory, i));
  return builder.CreateCall(
      call.getModule()->getOrInsertFunction("vprintf", builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy()),
      {call.getArgOperand(0), memory});
}

/// `__assertfail` takes the arguments of `__assert_fail`, and then the size of a character.
llvm::Value *lower_assertion(llvm::IRBuilder<> &builder, llvm::CallInst &call) {
  llvm::SmallVector<llvm::Value *> arguments(call.args());
  arguments.push_back(builder.getInt64(1));
  llvm::Type *pointer = builder.getPtrTy();
  return builder.CreateCall(call.getModule()->getOrInsertFunction("__assertfail", builder.getVoidTy(), pointer, pointer,
                                                                  builder.getInt32Ty(), pointer, builder.getInt64Ty()),
                            arguments);
}

} // namespace

void lower_system_calls(llvm::Function &entry) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(entry))) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
    if (name != "printf" && name != "__assert_fail")
      continue;
    llvm::IRBuilder<> builder(call);
    call->replaceAllUsesWith(name == "printf" ? lower_printf(builder, *call) : lower_assertion(builder, *call));
    call->eraseFromParent();
  }
}

} // namespace sheath::codegen::ptx
