// SPIR-V lacks some intrinsics, and has others only through extensions. A driver's optimiser finds them again.
#include "codegen/spirv/library.hpp"
#include "codegen/spirv/passes.hpp"
#include "ir/conversions.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace sheath::codegen::spirv {
namespace {

namespace id = llvm::Intrinsic;
using llvm::APInt;
using llvm::Value;

class expander : llvm::IRBuilder<> {
public:
  explicit expander(llvm::IntrinsicInst &call) : IRBuilder(&call), call_(call), a_(operand(0)), b_(operand(1)) {}

  /// Null if the call stays.
  Value *replacement() {
    if (auto *extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call_))
      return CreateSelect(CreateICmp(extreme->getPredicate(), a_, b_), a_, b_);
    if (auto *checked = llvm::dyn_cast<llvm::BinaryOpIntrinsic>(&call_))
      return with_overflow(*checked);
    if (auto *order = llvm::dyn_cast<llvm::CmpIntrinsic>(&call_)) {
      Value *is_greater = CreateZExt(CreateICmp(order->getGTPredicate(), a_, b_), call_.getType());
      return CreateSub(is_greater, CreateZExt(CreateICmp(order->getLTPredicate(), a_, b_), call_.getType()));
    }
    switch (const id::ID which = call_.getIntrinsicID()) {
    case id::abs:
      return CreateSelect(CreateIsNeg(a_), CreateNeg(a_), a_);
    case id::ctlz:
    case id::cttz:
    case id::ctpop:
      return count_bits(which, a_);
    case id::bswap:
    case id::bitreverse:
      return reverse(which == id::bswap ? 8 : 1);
    case id::fshl:
    case id::fshr:
      return funnel(which == id::fshl);
    case id::fptosi_sat:
    case id::fptoui_sat:
      return ir::saturated(*this, a_, call_.getType(), which == id::fptosi_sat);
    case id::minimum:
    case id::maximum:
      return extreme_or_nan(which == id::maximum);
    case id::is_fpclass:
      return is_in_classes(llvm::cast<llvm::ConstantInt>(b_)->getZExtValue());
    case id::ptrmask:
      return CreatePtrAdd(a_, CreateNeg(CreateAnd(CreatePtrToInt(a_, b_->getType()), CreateNot(b_))));
    case id::annotation:
    case id::arithmetic_fence:
    case id::canonicalize:
    case id::launder_invariant_group:
    case id::ptr_annotation:
    case id::strip_invariant_group:
      return a_;
    default:
      if (call_.isAssumeLikeIntrinsic() || which == id::prefetch || which == id::donothing || which == id::fake_use)
        return llvm::PoisonValue::get(call_.getType()->isVoidTy() ? getInt1Ty() : call_.getType());
      return nullptr;
    }
  }

private:
  Value *operand(unsigned index) const { return index < call_.arg_size() ? call_.getArgOperand(index) : nullptr; }
  unsigned width() const { return call_.getType()->getScalarSizeInBits(); }
  Value *bits_of(Value *real) { return CreateBitCast(real, getIntNTy(real->getType()->getScalarSizeInBits())); }

  Value *overflows(llvm::BinaryOpIntrinsic &checked, Value *result) {
    const bool adds = checked.getBinaryOp() == llvm::Instruction::Add;
    if (checked.getBinaryOp() == llvm::Instruction::Mul) {
      const auto wide = [&](Value *value) {
        return CreateIntCast(value, getIntNTy(2 * value->getType()->getIntegerBitWidth()), checked.isSigned());
      };
      Value *left = wide(a_), *exact = CreateMul(left, wide(b_));
      return CreateICmpNE(exact, wide(result));
    }
    if (!checked.isSigned())
      return adds ? CreateICmpULT(result, a_) : CreateICmpULT(a_, b_);
    Value *changed = CreateXor(a_, result);
    return CreateIsNeg(CreateAnd(changed, CreateXor(b_, adds ? result : a_)));
  }

  Value *with_overflow(llvm::BinaryOpIntrinsic &checked) {
    Value *result = CreateBinOp(checked.getBinaryOp(), a_, b_), *is_wrong = overflows(checked, result);
    if (llvm::isa<llvm::WithOverflowInst>(checked))
      return CreateInsertValue(CreateInsertValue(llvm::PoisonValue::get(call_.getType()), result, 0), is_wrong, 1);
    Value *limit =
        checked.isSigned()
            ? CreateXor(CreateAShr(a_, width() - 1), APInt::getSignedMaxValue(width()))
            : llvm::ConstantInt::getSigned(a_->getType(), checked.getBinaryOp() == llvm::Instruction::Add ? -1 : 0);
    return CreateSelect(is_wrong, limit, result);
  }

  Value *count_in_parts(id::ID which, Value *value) {
    llvm::Type *type = value->getType();
    const unsigned high_bits = type->getIntegerBitWidth() - 64;
    Value *low = CreateTrunc(value, getInt64Ty()), *high = CreateTrunc(CreateLShr(value, 64), getIntNTy(high_bits));
    Value *in_low = CreateZExt(count_bits(which, low), type), *in_high = CreateZExt(count_bits(which, high), type);
    Value *both = CreateAdd(in_low, in_high);
    if (which == id::ctpop)
      return both;
    return CreateSelect(CreateIsNull(which == id::ctlz ? high : low), both, which == id::ctlz ? in_high : in_low);
  }

  Value *count_bits(id::ID which, Value *given) {
    const unsigned bits = given->getType()->getIntegerBitWidth(), word = bits <= 32 ? 32 : 64;
    if (bits > 64)
      return count_in_parts(which, given);
    Value *value = CreateZExt(given, getIntNTy(word));
    if (which == id::cttz)
      value = CreateOr(value, APInt::getBitsSetFrom(word, bits));
    value = call_built_in(*this,
                          which == id::ctlz   ? "clz"
                          : which == id::cttz ? "ctz"
                                              : "popcount",
                          value->getType(), value);
    return CreateTrunc(CreateSub(value, getIntN(word, which == id::ctlz ? word - bits : 0)), given->getType());
  }

  /// Swaps ever longer neighbours, from `unit` bits on.
  Value *reverse(unsigned unit) {
    if (!llvm::isPowerOf2_32(width()))
      return nullptr;
    Value *value = a_;
    for (; unit < width(); unit *= 2) {
      const APInt low = APInt::getSplat(width(), APInt::getLowBitsSet(2 * unit, unit));
      Value *raised = CreateShl(CreateAnd(value, low), unit);
      value = CreateOr(raised, CreateAnd(CreateLShr(value, unit), low));
    }
    return value;
  }

  Value *funnel(bool is_left) {
    Value *distance = CreateURem(operand(2), getIntN(width(), width()));
    Value *rest = CreateSub(getIntN(width(), width() - 1), distance); // and one more, so that no shift is too long
    Value *high = is_left ? CreateShl(a_, distance) : CreateShl(CreateShl(a_, 1), rest);
    return CreateOr(high, is_left ? CreateLShr(CreateLShr(b_, 1), rest) : CreateLShr(b_, distance));
  }

  /// Of two zeros, the bits decide.
  Value *extreme_or_nan(bool is_maximum) {
    Value *first = bits_of(a_), *second = bits_of(b_);
    Value *tie = CreateBitCast(is_maximum ? CreateAnd(first, second) : CreateOr(first, second), a_->getType());
    Value *chosen = CreateSelect(is_maximum ? CreateFCmpOGT(a_, b_) : CreateFCmpOLT(a_, b_), a_, b_);
    chosen = CreateSelect(CreateFCmpOEQ(a_, b_), tie, chosen);
    return CreateSelect(CreateFCmpUNO(a_, a_), a_, chosen);
  }

  /// Each class is a range of the bits without the sign.
  Value *is_in_classes(unsigned wanted) {
    const llvm::fltSemantics &format = a_->getType()->getFltSemantics();
    const APInt normal = llvm::APFloat::getSmallestNormalized(format).bitcastToAPInt();
    const APInt infinite = llvm::APFloat::getInf(format).bitcastToAPInt();
    const APInt zero = APInt::getZero(normal.getBitWidth()), end = APInt::getSignMask(normal.getBitWidth());
    const std::pair<llvm::FPClassTest, APInt> starts[] = {
        {llvm::fcZero, zero},         {llvm::fcSubnormal, zero + 1},
        {llvm::fcNormal, normal},     {llvm::fcInf, infinite},
        {llvm::fcSNan, infinite + 1}, {llvm::fcQNan, llvm::APFloat::getQNaN(format).bitcastToAPInt()},
        {llvm::fcNone, end}};
    Value *bits = bits_of(a_), *size = CreateAnd(bits, ~end), *is_in = getFalse();
    for (std::size_t index = 0; index + 1 < std::size(starts); ++index) {
      const auto &[kind, start] = starts[index];
      const unsigned asked = wanted & kind;
      if (asked == 0)
        continue;
      const APInt first = asked != kind && (asked & llvm::fcNegative) != 0 ? start | end : start;
      Value *offset = CreateSub(asked == kind ? size : bits, getInt(first));
      is_in = CreateOr(CreateICmpULT(offset, getInt(starts[index + 1].second - start)), is_in);
    }
    return is_in;
  }

  llvm::IntrinsicInst &call_;
  Value *a_, *b_;
};

} // namespace

void expand_intrinsics(llvm::Function &entry) {
  for (llvm::Instruction *each : instructions_of(entry))
    if (auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(each))
      if (llvm::none_of(call->args(), [](const Value *operand) { return operand->getType()->isVectorTy(); }))
        replace(*call, expander(*call).replacement());
}

} // namespace sheath::codegen::spirv
