#include "ir/undefined.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::ir {
namespace {

/// void (i32 opcode, left, right, result), with the type at the end of its name.
constexpr llvm::StringLiteral reminder = "sheath.operation.";

} // namespace

bool may_be_undefined(const llvm::Instruction &operation) {
  if (!operation.getType()->isIntOrIntVectorTy())
    return false;
  if (const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation))
    return call->getIntrinsicID() == llvm::Intrinsic::abs &&
           llvm::cast<llvm::Constant>(call->getArgOperand(1))->isOneValue();
  return operation.isIntDivRem() || operation.isShift() ||
         (llvm::isa<llvm::BinaryOperator>(operation) && llvm::isa<llvm::OverflowingBinaryOperator>(operation) &&
          operation.hasNoSignedWrap());
}

void remember_operations(llvm::Function &function) {
  for (llvm::Instruction &each : llvm::instructions(function)) {
    if (!llvm::isa<llvm::BinaryOperator>(each) || !may_be_undefined(each))
      continue;
    llvm::IRBuilder<> builder(each.getNextNode());
    builder.SetCurrentDebugLocation(each.getDebugLoc());
    llvm::Type *type = each.getType();
    std::string name = reminder.str();
    llvm::raw_string_ostream(name) << *type;
    llvm::CallInst *call = builder.CreateCall(
        function.getParent()->getOrInsertFunction(name, builder.getVoidTy(), builder.getInt32Ty(), type, type, type),
        {builder.getInt32(each.getOpcode()), each.getOperand(0), each.getOperand(1), &each});
    call->setOnlyAccessesInaccessibleMemory();
    call->setDoesNotThrow();
  }
}

void restore_operations(llvm::Module &module) {
  for (llvm::Function &function : llvm::make_early_inc_range(module)) {
    if (!function.getName().starts_with(reminder))
      continue;
    for (llvm::User *user : llvm::make_early_inc_range(function.users())) {
      auto &call = llvm::cast<llvm::CallInst>(*user);
      const auto opcode = static_cast<llvm::Instruction::BinaryOps>(
          llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue());
      const auto *kept = llvm::dyn_cast<llvm::BinaryOperator>(call.getArgOperand(3));
      if (kept == nullptr || kept->getOpcode() != opcode || kept->getNextNode() != &call) {
        auto *copy =
            llvm::BinaryOperator::Create(opcode, call.getArgOperand(1), call.getArgOperand(2), "", call.getIterator());
        copy->setDebugLoc(call.getDebugLoc());
        if (!copy->isIntDivRem() && !copy->isShift())
          copy->setHasNoSignedWrap();
      }
      call.eraseFromParent();
    }
    function.eraseFromParent();
  }
}

} // namespace sheath::ir
