#include "ir/conversions.hpp"

#include <llvm/IR/InstIterator.h>

#include <cmath>

namespace sheath::ir {

llvm::Value *saturated(llvm::IRBuilderBase &builder, llvm::Value *real, llvm::Type *integer, bool is_signed) {
  if (real->getType()->getScalarSizeInBits() < 32) // which cannot hold the limits
    real = builder.CreateFPExt(real, real->getType()->getWithNewType(builder.getFloatTy()));
  const auto constant = [&](double value) { return llvm::ConstantFP::get(real->getType(), value); };
  const int digits = static_cast<int>(integer->getScalarSizeInBits()) - (is_signed ? 1 : 0);
  const double limit = std::ldexp(1.0, digits);
  const bool holds_highest = digits <= real->getType()->getFPMantissaWidth();

  llvm::Value *lowest = constant(is_signed ? -limit : 0);
  llvm::Value *inside = builder.CreateSelect(builder.CreateFCmpOGT(real, lowest), real, lowest);
  if (holds_highest)
    inside = builder.CreateSelect(builder.CreateFCmpOLT(inside, constant(limit - 1)), inside, constant(limit - 1));
  llvm::Value *result = is_signed ? builder.CreateFPToSI(inside, integer) : builder.CreateFPToUI(inside, integer);
  if (!holds_highest)
    result = builder.CreateSelect(
        builder.CreateFCmpOGE(real, constant(limit)),
        llvm::ConstantInt::get(integer, llvm::APInt::getLowBitsSet(integer->getScalarSizeInBits(), digits)), result);
  return is_signed
             ? builder.CreateSelect(builder.CreateFCmpUNO(real, real), llvm::Constant::getNullValue(integer), result)
             : result;
}

void saturate_conversions(llvm::Function &function) {
  for (llvm::Instruction &each : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::Type *type = each.getType();
    if (!llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(each) || type->getScalarSizeInBits() > 64)
      continue;
    llvm::IRBuilder<> builder(&each);
    llvm::Value *wide =
        saturated(builder, each.getOperand(0), type->getWithNewBitWidth(std::max(type->getScalarSizeInBits(), 16U)),
                  llvm::isa<llvm::FPToSIInst>(each));
    each.replaceAllUsesWith(builder.CreateTrunc(wide, type));
    each.eraseFromParent();
  }
}

} // namespace sheath::ir
