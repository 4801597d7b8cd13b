// A float has more than twice the digits of a half, so rounding its sum, product, quotient or root again is exact.
#include "codegen/spirv/library.hpp"
#include "codegen/spirv/passes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::codegen::spirv {
namespace {

bool is_half(const llvm::Value *value) { return value->getType()->isHalfTy(); }

class widener : llvm::IRBuilder<> {
public:
  explicit widener(llvm::Instruction &old) : IRBuilder(&old), old_(old) {}

  llvm::Value *replacement() {
    auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&old_);
    const bool computes = llvm::isa<llvm::UnaryOperator, llvm::BinaryOperator, llvm::FCmpInst>(old_) ||
                          (llvm::isa<llvm::CastInst>(old_) && !llvm::isa<llvm::BitCastInst>(old_)) ||
                          (call != nullptr && call->getIntrinsicID() != llvm::Intrinsic::is_fpclass &&
                           !call->getType()->isAggregateType());
    if (!computes || !(is_half(&old_) || llvm::any_of(old_.operand_values(), is_half)))
      return nullptr;
    if (old_.getOpcode() == llvm::Instruction::FNeg)
      return CreateBitCast(CreateXor(CreateBitCast(old_.getOperand(0), getInt16Ty()), 0x8000), getHalfTy());
    const auto operands = llvm::map_to_vector(call != nullptr ? call->args() : old_.operands(),
                                              [&](llvm::Value *each) { return widen(each); });
    llvm::Value *wide = compute(call, operands, is_half(&old_) ? getFloatTy() : old_.getType());
    return is_half(&old_) ? narrow(wide) : wide;
  }

private:
  llvm::Value *compute(llvm::IntrinsicInst *call, llvm::ArrayRef<llvm::Value *> operands, llvm::Type *result) {
    if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::fma)
      return call_library(*this, "fuse_halves", operands);
    if (call != nullptr)
      return CreateIntrinsic(result, call->getIntrinsicID(), operands);
    if (auto *comparison = llvm::dyn_cast<llvm::FCmpInst>(&old_))
      return CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);
    if (llvm::isa<llvm::FPTruncInst>(old_))
      return operands[0];
    if (auto *conversion = llvm::dyn_cast<llvm::CastInst>(&old_))
      return CreateCast(conversion->getOpcode(), operands[0], result);
    return CreateNAryOp(old_.getOpcode(), operands);
  }

  llvm::Value *widen(llvm::Value *value) {
    if (!is_half(value))
      return value;
    if (llvm::isa<llvm::Constant>(value))
      return CreateFPExt(value, getFloatTy());
    return call_library(*this, "widen_half", CreateBitCast(value, getInt16Ty()));
  }

  llvm::Value *narrow(llvm::Value *value) {
    llvm::Value *bits = call_library(*this, value->getType()->isDoubleTy() ? "narrow_double" : "narrow_float", value);
    return CreateBitCast(CreateTrunc(bits, getInt16Ty()), getHalfTy());
  }

  llvm::Instruction &old_;
};

} // namespace

void widen_halves(llvm::Function &entry) {
  for (llvm::Instruction *each : instructions_of(entry))
    replace(*each, widener(*each).replacement());
}

} // namespace sheath::codegen::spirv
