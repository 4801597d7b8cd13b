// The vector forms of arithmetic and calls.
#include "codegen/cpu/vector/gang.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

namespace sheath::codegen::cpu {
namespace {

using llvm::Instruction;

/// x86 has no vector division of integers. A quotient of reals can be cut to the right integer if they have a bit to
/// spare: a `double` serves for 32 bits, and a `float` for small numbers.
llvm::Value *divide_as_reals(gang &lanes, Instruction &division, llvm::Value *dividend, llvm::Value *divisor) {
  constexpr unsigned bits_for_float = 23;
  const bool is_small = llvm::all_of(division.operands(), [&](const llvm::Value *operand) {
    const llvm::KnownBits known = llvm::computeKnownBits(operand, division.getDataLayout());
    return known.isNonNegative() && known.countMaxActiveBits() <= bits_for_float;
  });
  const unsigned opcode = division.getOpcode();
  const bool is_signed = is_small || opcode == Instruction::SDiv || opcode == Instruction::SRem;

  const auto real = [&](llvm::Value *value) {
    return lanes.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                            lanes.widen(is_small ? lanes.getFloatTy() : lanes.getDoubleTy()));
  };
  llvm::Value *numerator = real(dividend);
  llvm::Value *quotient = lanes.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                                           lanes.CreateFDiv(numerator, real(divisor)), dividend->getType());
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv)
    return quotient;
  return lanes.CreateSub(dividend, lanes.CreateMul(quotient, divisor));
}

/// Most numbers of 64 bits are small enough for that too.
llvm::Value *divide(gang &lanes, Instruction &division) {
  llvm::Value *dividend = lanes.vector(division.getOperand(0));
  llvm::Value *divisor = lanes.vector(division.getOperand(1));
  if (division.getType()->getIntegerBitWidth() <= 32)
    return divide_as_reals(lanes, division, dividend, divisor);
  llvm::Type *narrow = lanes.widen(lanes.getInt32Ty());
  llvm::Value *are_large = lanes.CreateIsNotNull(lanes.CreateLShr(lanes.CreateOr(dividend, divisor), 31));
  const auto in_32_bits = [&] {
    llvm::Value *narrow_dividend = lanes.CreateTrunc(dividend, narrow);
    return lanes.CreateZExt(divide_as_reals(lanes, division, narrow_dividend, lanes.CreateTrunc(divisor, narrow)),
                            dividend->getType());
  };
  return lanes.either(lanes.CreateNot(lanes.any(lanes.CreateAnd(lanes.mask, lanes.CreateFreeze(are_large)))),
                      in_32_bits, [&] { return for_each_lane(lanes, division); });
}

/// The instruction itself with vectors for operands. An address or a choice can keep its uniform operands scalar.
llvm::Value *on_vectors(gang &lanes, Instruction &instruction) {
  Instruction *copy = instruction.clone();
  const bool is_address = llvm::isa<llvm::GetElementPtrInst>(instruction);
  for (llvm::Use &operand : copy->operands()) {
    const bool is_condition = llvm::isa<llvm::SelectInst>(instruction) && operand.getOperandNo() == 0;
    operand = is_address || is_condition ? lanes.base_or_vector(operand) : lanes.vector(operand);
  }
  copy->mutateType(lanes.widen(instruction.getType()));
  copy->dropUnknownNonDebugMetadata();
  return lanes.Insert(copy);
}

llvm::Value *widen_division(gang &lanes, Instruction &division, const form &strided) {
  const bool is_narrow = division.getType()->getIntegerBitWidth() <= 32;
  const auto *divisor = llvm::dyn_cast<llvm::ConstantInt>(division.getOperand(1));
  if (divisor != nullptr && !divisor->isMinusOne() && (is_narrow || divisor->getValue().isPowerOf2()))
    return on_vectors(lanes, division);
  return lanes.either(
      strided.guard != nullptr ? lanes.CreateFreeze(strided.guard) : lanes.getFalse(),
      [&] { return lanes.spread(strided.base, lanes.shapes_of.of(&division).stride); },
      [&] { return divide(lanes, division); });
}

/// Null where the intrinsic has no vector form, or would become a call of the C library for every lane, active or not.
llvm::Value *widen_intrinsic(gang &lanes, llvm::CallInst &call) {
  const llvm::Intrinsic::ID id = call.getIntrinsicID();
  const bool reports_overflow = llvm::isa<llvm::WithOverflowInst>(call);
  if (!reports_overflow && (!llvm::isTriviallyVectorizable(id) || call.getType()->isStructTy() ||
                            id == llvm::Intrinsic::powi || id == llvm::Intrinsic::ldexp))
    return nullptr;
  llvm::SmallVector<llvm::Value *> arguments;
  for (const auto [index, argument] : llvm::enumerate(call.args())) {
    const bool stays_scalar = llvm::isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr);
    if (stays_scalar && !lanes.is_uniform(argument))
      return nullptr;
    arguments.push_back(stays_scalar ? lanes.base(argument) : lanes.vector(argument));
  }
  return lanes.CreateIntrinsic(lanes.widen(call.getType()), id, arguments,
                               llvm::isa<llvm::FPMathOperator>(call) ? &call : llvm::FMFSource());
}

} // namespace

llvm::Value *widen_operation(gang &lanes, Instruction &instruction, const form &strided) {
  if (instruction.isIntDivRem())
    return widen_division(lanes, instruction, strided);
  if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    llvm::Value *result = widen_maths(lanes, *call);
    result = result != nullptr ? result : widen_intrinsic(lanes, *call);
    return result != nullptr ? result : for_each_lane(lanes, instruction);
  }
  if (instruction.mayReadOrWriteMemory() || instruction.getOpcode() == Instruction::FRem)
    return for_each_lane(lanes, instruction);
  llvm::Value *shuffled = widen_long_shuffle(lanes, instruction);
  return shuffled != nullptr ? shuffled : on_vectors(lanes, instruction);
}

} // namespace sheath::codegen::cpu
