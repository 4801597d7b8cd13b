// The shape of each kind of instruction, from those of its operands.
#include "codegen/cpu/loop_versions.hpp"
#include "codegen/cpu/vector/shape.hpp"
#include "codegen/cpu/waits.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace sheath::codegen::cpu {

using certainty = shape::certainty;
using reason = derivation::reason;
using llvm::Instruction;

class shape_rules {
public:
  shape_rules(const shapes &known, const Instruction &instruction) : known_(known), instruction_(instruction) {}

  derivation derive() const {
    if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(&instruction_))
      return of_phi(*phi);
    if (const std::optional<abi::wait_kind> wait = wait_of(instruction_))
      return uniform_if(wait == abi::wait_kind::ballot ? operand(0).is_uniform()
                                                       : operand(1).is_uniform() || operand(2).is_uniform());
    if (voted_condition(instruction_) != nullptr)
      return uniform_if(true);
    if (instruction_.mayWriteToMemory() && !llvm::isa<llvm::LoadInst>(instruction_))
      return {};
    if (all_operands([](const shape &each) { return each.is_uniform(); }))
      return {{certainty::exact, 0, zeros()}};
    if (const auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction_))
      return uniform_if(is_uniform(comparison->getPredicate(), 0) || is_uniform(comparison->getSwappedPredicate(), 1));
    if (!can_be_strided(instruction_.getType()))
      return {};
    if (llvm::isa<llvm::SelectInst>(instruction_))
      return of_choice({operand(1), operand(2)}, operand(0).is_uniform());
    if (llvm::isa<llvm::MinMaxIntrinsic>(instruction_))
      return of_choice({operand(0), operand(1)}, false);
    return all_operands([](const shape &each) { return !each.is_varying(); }) ? of_arithmetic() : derivation{};
  }

private:
  static bool can_be_strided(const llvm::Type *type) {
    return type->isPointerTy() || type->isIntegerTy(16) || type->isIntegerTy(32) || type->isIntegerTy(64);
  }
  static unsigned bits_of(const llvm::Value &value) {
    return value.getType()->isIntegerTy() ? value.getType()->getIntegerBitWidth() : 64;
  }
  static derivation uniform_if(bool holds) { return {{holds ? certainty::exact : certainty::varying}}; }

  shape operand(unsigned index) const { return known_.of(instruction_.getOperand(index)); }
  bool all_operands(llvm::function_ref<bool(const shape &)> holds) const {
    return llvm::all_of(instruction_.operands(), [&](const llvm::Value *each) { return holds(known_.of(each)); });
  }
  /// The second operand, if it is a constant of at most 64 bits.
  std::optional<std::int64_t> constant() const {
    const auto *value = llvm::dyn_cast<llvm::ConstantInt>(instruction_.getOperand(1));
    return value != nullptr ? value->getValue().trySExtValue() : std::nullopt;
  }
  std::optional<unsigned> shift() const {
    const std::optional<std::int64_t> count = constant();
    return count && *count >= 0 && *count < bits_of(instruction_) ? std::optional<unsigned>(*count) : std::nullopt;
  }

  unsigned zeros() const {
    switch (instruction_.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Or:
    case Instruction::URem:
      return std::min(operand(0).zeros, operand(1).zeros);
    case Instruction::Mul:
      return std::min(operand(0).zeros + operand(1).zeros, bits_of(instruction_));
    case Instruction::And:
      return std::max(operand(0).zeros, operand(1).zeros);
    case Instruction::Shl:
      return std::min(operand(0).zeros + shift().value_or(0), bits_of(instruction_));
    case Instruction::LShr:
    case Instruction::AShr:
      return shift() ? operand(0).zeros - std::min(operand(0).zeros, *shift()) : 0;
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::Freeze:
      return std::min(operand(0).zeros, bits_of(instruction_));
    case Instruction::Select:
      return std::min(operand(1).zeros, operand(2).zeros);
    default:
      return 0;
    }
  }

  /// The result has `stride`, for a reason that needs a guard unless it is `certain`.
  derivation strided(std::uint64_t stride, reason why = reason::operands, bool certain = true) const {
    const unsigned bits = bits_of(instruction_);
    const std::int64_t wrapped = llvm::SignExtend64(stride, bits);
    // The span of the widest gang must stay well inside the type.
    if (!llvm::isIntN(bits - llvm::Log2_32(widest_gang) - 1, wrapped))
      return {};
    const bool is_exact = certain && all_operands([](const shape &each) { return each.is_exact(); });
    return {{is_exact ? certainty::exact : certainty::guarded, wrapped, zeros()}, certain ? reason::operands : why};
  }

  derivation of_phi(const llvm::PHINode &phi) const {
    llvm::SmallVector<shape> choices;
    for (const llvm::Value *value : phi.incoming_values())
      if (!llvm::isa<Instruction>(value) || known_.known_.contains(value)) // else it comes round a loop, later
        choices.push_back(known_.of(value));
    return of_choice(choices, known_.order_.picks_one_value(phi));
  }

  /// Lanes that choose differently often end up strided all the same, as when an index is clamped at an edge.
  derivation of_choice(llvm::ArrayRef<shape> choices, bool is_uniform_choice) const {
    shape result = choices.front();
    bool strides_agree = true;
    for (const shape &each : choices) {
      if (each.is_varying() || (each.stride != 0 && result.stride != 0 && each.stride != result.stride))
        return {};
      strides_agree &= each.stride == result.stride;
      result = {std::max(result.kind, each.kind), each.stride != 0 ? each.stride : result.stride,
                std::min(result.zeros, each.zeros)};
    }
    if (is_uniform_choice && strides_agree)
      return {result};
    return result.is_uniform() ? derivation{} : derivation{{certainty::guarded, result.stride}, reason::observed};
  }

  /// Whether the operand at `side` stays on one side of the other in all lanes, because both are aligned.
  bool is_uniform(llvm::CmpInst::Predicate relation, unsigned side) const {
    const std::optional<unsigned> bits = known_.aligned_bits(operand(side));
    if (!bits || !operand(1 - side).is_uniform() || llvm::ICmpInst::isEquality(relation))
      return false;
    if (llvm::ICmpInst::isLT(relation) || llvm::ICmpInst::isGE(relation))
      return operand(1 - side).zeros >= *bits;
    const auto *bound = llvm::dyn_cast<llvm::ConstantInt>(instruction_.getOperand(1 - side));
    return bound != nullptr && bound->getValue().countr_one() >= *bits;
  }

  derivation of_arithmetic() const {
    const std::uint64_t first = operand(0).stride;
    if (instruction_.isIntDivRem())
      return of_division();
    if (llvm::isa<llvm::BinaryOperator>(instruction_) && first == 0 && operand(1).stride == 0)
      return strided(0);
    if (llvm::isa<llvm::CastInst>(instruction_) && !can_be_strided(instruction_.getOperand(0)->getType()))
      return {};
    switch (instruction_.getOpcode()) {
    case Instruction::Or:
      if (!llvm::cast<llvm::PossiblyDisjointInst>(instruction_).isDisjoint())
        return {};
      [[fallthrough]];
    case Instruction::Add:
      return strided(first + operand(1).stride);
    case Instruction::Sub:
      return strided(first - operand(1).stride);
    case Instruction::Xor:
      return constant() == -1 ? strided(-first) : derivation{};
    case Instruction::Mul:
      return constant() ? strided(first * *constant()) : derivation{};
    case Instruction::Shl:
      return shift() ? strided(first << *shift()) : derivation{};
    case Instruction::LShr:
    case Instruction::AShr:
      return shift() ? of_right_shift(*shift()) : derivation{};
    case Instruction::And:
      return constant() ? of_bit_mask(*constant()) : derivation{};
    case Instruction::ZExt:
    case Instruction::SExt:
      return of_extension();
    case Instruction::IntToPtr:
      return bits_of(*instruction_.getOperand(0)) == 64 ? strided(first) : derivation{};
    case Instruction::Trunc:
    case Instruction::PtrToInt:
    case Instruction::AddrSpaceCast:
    case Instruction::Freeze:
      return strided(first);
    case Instruction::GetElementPtr:
      return of_address();
    default:
      return {};
    }
  }

  derivation of_address() const {
    std::uint64_t stride = operand(0).stride;
    for (auto step = llvm::gep_type_begin(instruction_); step != llvm::gep_type_end(instruction_); ++step) {
      const shape index = known_.of(step.getOperand());
      if (index.stride == 0)
        continue;
      if (bits_of(*step.getOperand()) != 64)
        return {};
      stride += index.stride * step.getSequentialElementStride(instruction_.getDataLayout()).getFixedValue();
    }
    return strided(stride);
  }

  /// The result has `stride` if the first operand's lanes lie in one aligned block of 2^`bits`.
  derivation in_one_block(unsigned bits, std::int64_t stride) const {
    const std::int64_t span = known_.span(operand(0));
    if (span < 0 || bits >= bits_of(instruction_) || (span >> bits) != 0)
      return {};
    const std::optional<unsigned> needed = known_.aligned_bits(operand(0));
    derivation found = strided(stride, reason::one_block, needed && *needed <= bits);
    found.block_bits = bits;
    return found;
  }

  derivation of_right_shift(unsigned count) const {
    const shape value = operand(0);
    if (static_cast<unsigned>(llvm::countr_zero(static_cast<std::uint64_t>(value.stride))) < count)
      return in_one_block(count, 0);
    return strided(value.stride >> count,
                   instruction_.getOpcode() == Instruction::AShr ? reason::no_signed_wrap : reason::no_unsigned_wrap,
                   known_.aligned_bits(value).has_value());
  }

  derivation of_bit_mask(std::uint64_t mask) const {
    const std::int64_t stride = operand(0).stride;
    const std::uint64_t steady = (stride & -stride) - 1; // these low bits are the same in every lane
    if ((mask | steady) == ~std::uint64_t{0})
      return strided(stride);
    const unsigned kept = llvm::countr_one(mask | steady);
    const unsigned cleared = llvm::countr_zero(mask & ~steady);
    return kept > cleared ? in_one_block(kept, stride) : in_one_block(cleared, 0);
  }

  derivation of_division() const {
    const shape dividend = operand(0);
    const std::optional<std::int64_t> divisor = constant();
    if (!operand(1).is_uniform() || dividend.stride < 0 || (divisor && *divisor <= 2 * known_.span(dividend)))
      return of_short_division();
    return divided(divisor);
  }

  /// A divisor that is hardly longer than a gang is worth a stride only where that is certain.
  derivation of_short_division() const {
    const std::optional<std::int64_t> divisor = constant();
    if (!divisor || *divisor <= 0 || operand(0).stride < 0)
      return {};
    const derivation found = divided(divisor);
    return found.result.is_exact() ? found : derivation{};
  }

  derivation divided(std::optional<std::int64_t> divisor) const {
    const unsigned opcode = instruction_.getOpcode();
    const std::optional<unsigned> needed = known_.aligned_bits(operand(0));
    const bool certain = (opcode == Instruction::UDiv || opcode == Instruction::URem) && divisor && needed &&
                         *needed <= operand(1).zeros;
    const bool is_quotient = opcode == Instruction::UDiv || opcode == Instruction::SDiv;
    return strided(is_quotient ? 0 : operand(0).stride, reason::one_quotient, certain);
  }

  /// Whether a product or a left shift has the stride that it would have in a wider type.
  bool scales_stride(const llvm::BinaryOperator &step, const llvm::APInt &amount) const {
    const std::int64_t factor =
        step.getOpcode() == Instruction::Shl ? std::int64_t{1} << amount.getZExtValue() : amount.getSExtValue();
    return factor > 0 && known_.of(step.getOperand(0)).stride * factor == known_.of(&step).stride;
  }

  /// Whether the extension of `value` is exactly strided: its lanes are aligned, or are computed without wrapping.
  bool extends_exactly(const llvm::Value *value, bool is_signed, unsigned depth) const {
    if (known_.aligned_bits(known_.of(value)))
      return true;
    const auto *step = llvm::dyn_cast<llvm::BinaryOperator>(value);
    if (step == nullptr || !known_.of(value).is_exact() || depth == 0)
      return false;
    const auto *factor = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1));
    const bool is_sum = step->getOpcode() == Instruction::Add || step->getOpcode() == Instruction::Sub;
    const bool is_linear = is_sum || (factor != nullptr && scales_stride(*step, factor->getValue()));
    const bool cannot_wrap =
        step->getOpcode() == Instruction::Or || (llvm::isa<llvm::OverflowingBinaryOperator>(step) && is_linear &&
                                                 (is_signed ? step->hasNoSignedWrap() : step->hasNoUnsignedWrap()));
    return cannot_wrap && extends_exactly(step->getOperand(0), is_signed, depth - 1) &&
           extends_exactly(step->getOperand(1), is_signed, depth - 1);
  }

  derivation of_extension() const {
    constexpr unsigned search_depth = 5;
    const shape value = operand(0);
    if (value.stride == 0 || known_.aligned_bits(value))
      return strided(value.stride);
    const bool is_signed = extends_sign(instruction_);
    if (!extends_exactly(instruction_.getOperand(0), is_signed, search_depth))
      return strided(value.stride, is_signed ? reason::no_signed_wrap : reason::no_unsigned_wrap, false);
    return {strided(value.stride).result, reason::wide_operands};
  }

  const shapes &known_;
  const Instruction &instruction_;
};

bool extends_sign(const Instruction &extension) {
  return llvm::isa<llvm::SExtInst>(extension) || extension.hasNonNeg();
}

derivation shapes::derive(const Instruction &instruction) const { return shape_rules(*this, instruction).derive(); }

} // namespace sheath::codegen::cpu
