// What limbs.cpp cannot do with an integer of more than 64 bits, in terms of what it can.
#include "codegen/spirv/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

namespace sheath::codegen::spirv {
namespace {

using llvm::Value;

Value *leading_zeros(llvm::IRBuilder<> &builder, Value *whole) {
  return builder.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, whole, builder.getFalse());
}

/// The highest 64 bits are converted, with the lowest of them set if any bit is lost. So it rounds only once.
Value *to_real(llvm::IRBuilder<> &builder, Value *whole, bool is_signed, llvm::Type *real) {
  llvm::Type *type = whole->getType();
  const unsigned spare = type->getIntegerBitWidth() - 64;
  Value *is_negative = is_signed ? builder.CreateIsNeg(whole) : builder.getFalse();
  whole = builder.CreateSelect(is_negative, builder.CreateNeg(whole), whole);
  Value *lost = builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, llvm::ConstantInt::get(type, spare),
                                              leading_zeros(builder, whole));
  Value *top = builder.CreateLShr(whole, lost), *is_inexact = builder.CreateICmpNE(builder.CreateShl(top, lost), whole);
  top = builder.CreateOr(builder.CreateTrunc(top, builder.getInt64Ty()),
                         builder.CreateZExt(is_inexact, builder.getInt64Ty()));
  Value *size = builder.CreateLdexp(builder.CreateUIToFP(top, real), builder.CreateTrunc(lost, builder.getInt32Ty()));
  return builder.CreateSelect(is_negative, builder.CreateFNeg(size), size);
}

/// Word by word from the highest. Each step is exact.
Value *to_whole(llvm::IRBuilder<> &builder, Value *real, llvm::Type *type) {
  Value *rest = builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, real), *size = llvm::Constant::getNullValue(type);
  for (int shift = static_cast<int>((type->getIntegerBitWidth() - 1) / 64 * 64); shift >= 0; shift -= 64) {
    Value *part = builder.CreateFPToUI(builder.CreateLdexp(rest, builder.getInt32(-shift)), builder.getInt64Ty());
    Value *taken = builder.CreateLdexp(builder.CreateUIToFP(part, real->getType()), builder.getInt32(shift));
    rest = builder.CreateFSub(rest, taken);
    size = builder.CreateOr(size, builder.CreateShl(builder.CreateZExt(part, type), shift));
  }
  Value *is_negative = builder.CreateFCmpOLT(real, llvm::ConstantFP::getZero(real->getType()));
  return builder.CreateSelect(is_negative, builder.CreateNeg(size), size);
}

bool is_wide(const Value *value) {
  return value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() > 64;
}

} // namespace

void expand_wide_integers(llvm::Function &entry) {
  for (llvm::Instruction *each : instructions_of(entry)) {
    llvm::IRBuilder<> builder(each);
    if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(each) && is_wide(each->getOperand(0)))
      replace(*each, to_real(builder, each->getOperand(0), llvm::isa<llvm::SIToFPInst>(each), each->getType()));
    else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(each) && is_wide(each))
      replace(*each, to_whole(builder, each->getOperand(0), each->getType()));
    else if (each->isIntDivRem() && is_wide(each))
      (llvm::is_contained({llvm::Instruction::UDiv, llvm::Instruction::SDiv}, each->getOpcode())
           ? llvm::expandDivision
           : llvm::expandRemainder)(llvm::cast<llvm::BinaryOperator>(each));
  }
}

} // namespace sheath::codegen::spirv
