#include "codegen/spirv/limbs.hpp"

#include "codegen/spirv/library.hpp"

namespace sheath::codegen::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

class limb_arithmetic {
public:
  explicit limb_arithmetic(folding_builder &builder) : b_(builder), zero_(builder.getInt64(0)) {}

  /// Whole words, as many as `to` bits need.
  value_parts extend(value_parts limbs, unsigned from, unsigned to, bool is_signed) {
    Value *&top = limbs.back();
    if (const unsigned spare = -from % 64; top->getType() != zero_->getType())
      top = b_.CreateIntCast(top, zero_->getType(), is_signed);
    else if (is_signed)
      top = b_.CreateAShr(b_.CreateShl(top, spare), spare);
    limbs.resize(llvm::divideCeil(to, 64), is_signed ? b_.CreateAShr(top, 63) : zero_);
    return limbs;
  }

  value_parts cut_to(value_parts limbs, llvm::Type *type) {
    if (!has_limbs(type))
      return {b_.CreateTrunc(limbs.front(), type)};
    limbs.back() = b_.CreateAnd(limbs.back(), ~0ULL >> -type->getIntegerBitWidth() % 64);
    return limbs;
  }

  Value *compare(llvm::CmpInst::Predicate relation, const value_parts &x, const value_parts &y) {
    const llvm::CmpInst::Predicate of_lower = llvm::ICmpInst::getUnsignedPredicate(relation);
    Value *holds = nullptr;
    for (std::size_t index = 0; index < x.size(); ++index) {
      Value *here = b_.CreateICmp(index + 1 == x.size() ? relation : of_lower, x[index], y[index]);
      holds = index == 0 ? here : b_.CreateSelect(b_.CreateICmpEQ(x[index], y[index]), holds, here);
    }
    return holds;
  }

  value_parts compute(Instruction::BinaryOps operation, value_parts x, value_parts y) {
    if (x.size() == 1 || Instruction::isBitwiseLogicOp(operation)) {
      for (auto [left, right] : llvm::zip_equal(x, y))
        left = b_.CreateBinOp(operation, left, right);
      return x;
    }
    if (Instruction::isShift(operation))
      return shift(operation, x, y.front());
    if (operation == Instruction::Mul)
      return multiply(x, y);
    if (operation != Instruction::Add && operation != Instruction::Sub)
      return {};
    if (operation == Instruction::Sub)
      add_at(x, 0, b_.getInt64(1));
    for (std::size_t index = 0; index < y.size(); ++index)
      add_at(x, index, operation == Instruction::Sub ? b_.CreateNot(y[index]) : y[index]);
    return x;
  }

private:
  void add_at(value_parts &sum, std::size_t index, Value *word) {
    for (; index < sum.size(); ++index) {
      sum[index] = b_.CreateAdd(sum[index], word);
      word = b_.CreateZExt(b_.CreateICmpULT(sum[index], word), zero_->getType());
    }
  }

  value_parts multiply(const value_parts &x, const value_parts &y) {
    value_parts product(x.size(), zero_);
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t j = 0; i + j < x.size(); ++j) {
        add_at(product, i + j, b_.CreateMul(x[i], y[j]));
        if (i + j + 1 < x.size() && x[i] != zero_ && y[j] != zero_)
          add_at(product, i + j + 1, call_built_in(b_, "mul_hi", zero_->getType(), {x[i], y[j]}));
      }
    }
    return product;
  }

  value_parts shift(Instruction::BinaryOps operation, const value_parts &x, Value *distance) {
    const bool is_left = operation == Instruction::Shl;
    Value *beyond = operation == Instruction::AShr ? b_.CreateAShr(x.back(), 63) : zero_;
    Value *words = b_.CreateLShr(distance, 6), *bits = b_.CreateAnd(distance, 63), *rest = b_.CreateXor(bits, 63);
    const auto source = [&](std::ptrdiff_t to) { // the word that whole words' worth of the shift bring there
      Value *found = beyond;
      for (std::ptrdiff_t from = 0; from < std::ssize(x); ++from)
        found = b_.CreateSelect(b_.CreateICmpEQ(words, b_.getInt64(is_left ? to - from : from - to)), x[from], found);
      return found;
    };
    value_parts shifted;
    for (std::ptrdiff_t to = 0; to < std::ssize(x); ++to) {
      Value *own = source(to), *neighbour = source(is_left ? to - 1 : to + 1);
      own = is_left ? b_.CreateShl(own, bits) : b_.CreateLShr(own, bits);
      shifted.push_back(b_.CreateOr(own, is_left ? b_.CreateLShr(b_.CreateLShr(neighbour, 1), rest)
                                                 : b_.CreateShl(b_.CreateShl(neighbour, 1), rest)));
    }
    return shifted;
  }

  folding_builder &b_;
  Value *zero_;
};

} // namespace

value_parts compute_on_limbs(folding_builder &builder, const Instruction &old, llvm::ArrayRef<value_parts> operands) {
  limb_arithmetic arithmetic(builder);
  const auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&old);
  const bool is_signed = comparison != nullptr
                             ? comparison->isSigned()
                             : llvm::is_contained<unsigned>({Instruction::SExt, Instruction::SIToFP, Instruction::AShr,
                                                             Instruction::SDiv, Instruction::SRem},
                                                            old.getOpcode());
  const unsigned from = old.getOperand(0)->getType()->getScalarSizeInBits(), to = old.getType()->getScalarSizeInBits();
  const auto whole = [&](unsigned index, unsigned bits) {
    return arithmetic.extend(operands[index], from, bits, is_signed);
  };
  if (comparison != nullptr)
    return {arithmetic.compare(comparison->getPredicate(), whole(0, from), whole(1, from))};
  if (const auto *operation = llvm::dyn_cast<llvm::BinaryOperator>(&old)) {
    const value_parts left = whole(0, to);
    const value_parts result = arithmetic.compute(operation->getOpcode(), left, whole(1, to));
    return result.empty() ? result : arithmetic.cut_to(result, old.getType());
  }
  if (llvm::isa<llvm::TruncInst, llvm::ZExtInst, llvm::SExtInst>(old))
    return arithmetic.cut_to(whole(0, to), old.getType());
  const auto conversion = static_cast<Instruction::CastOps>(old.getOpcode());
  if (!old.isCast() || from > 64 || to > 64)
    return {};
  if (!has_limbs(old.getType()))
    return {builder.CreateCast(conversion, whole(0, from).front(), old.getType())};
  return arithmetic.cut_to({builder.CreateCast(conversion, operands[0].front(), builder.getInt64Ty())}, old.getType());
}

} // namespace sheath::codegen::spirv
