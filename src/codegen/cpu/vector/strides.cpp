// The scalar code behind a strided value: its base, and the guard that `shape_rules.cpp` asks for.
#include "codegen/cpu/vector/gang.hpp"

namespace sheath::codegen::cpu {
namespace {

using reason = derivation::reason;
using llvm::Instruction;

/// The disjoint bits of an `or` are promised only of active lanes, so bases are added.
Instruction::BinaryOps linear_opcode(const llvm::BinaryOperator &step) {
  return step.getOpcode() == Instruction::Or ? Instruction::Add : step.getOpcode();
}

llvm::Value *wide_base(gang &lanes, llvm::Value *value, llvm::Type *type, bool is_signed) {
  if (lanes.shapes_of.aligned_bits(lanes.shapes_of.of(value)))
    return lanes.CreateIntCast(lanes.base(value), type, is_signed);
  const auto &step = *llvm::cast<llvm::BinaryOperator>(value);
  llvm::Value *left = wide_base(lanes, step.getOperand(0), type, is_signed);
  return lanes.CreateBinOp(linear_opcode(step), left, wide_base(lanes, step.getOperand(1), type, is_signed));
}

llvm::Value *base_of(gang &lanes, Instruction &instruction, const derivation &found) {
  llvm::Value *first = instruction.getOperand(0);
  if (found.why == reason::wide_operands)
    return wide_base(lanes, first, instruction.getType(), extends_sign(instruction));
  if (llvm::isa<llvm::ZExtInst>(instruction) && found.why == reason::no_signed_wrap)
    return lanes.CreateSExt(lanes.base(first), instruction.getType());
  const unsigned opcode = instruction.getOpcode();
  if (opcode == Instruction::SDiv || opcode == Instruction::SRem) // a stray base must not overflow the division
    return lanes.CreateBinOp(opcode == Instruction::SDiv ? Instruction::UDiv : Instruction::URem, lanes.base(first),
                             lanes.base(instruction.getOperand(1)));
  const auto *disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction);
  if (disjoint != nullptr && disjoint->isDisjoint())
    return lanes.CreateAdd(lanes.base(first), lanes.base(instruction.getOperand(1)));
  Instruction *copy = lanes.on_bases(instruction);
  copy->dropPoisonGeneratingAnnotations();
  return copy;
}

/// The condition that `found` adds to the guards of the operands.
llvm::Value *own_guard(gang &lanes, Instruction &instruction, const derivation &found) {
  if (found.why == reason::operands || found.why == reason::wide_operands)
    return lanes.getTrue();
  llvm::Value *first = lanes.base(instruction.getOperand(0));
  const std::int64_t distance = lanes.shapes_of.span(lanes.shapes_of.of(instruction.getOperand(0)));
  llvm::Value *span = llvm::ConstantInt::getSigned(first->getType(), distance);
  llvm::Value *last = lanes.CreateAdd(first, span);
  if (distance < 0)
    std::swap(first, last);
  if (found.why == reason::no_signed_wrap)
    return lanes.CreateICmpSLE(first, last);
  if (found.why == reason::no_unsigned_wrap)
    return lanes.CreateICmpULE(first, last);
  if (found.why == reason::one_block)
    return lanes.CreateIsNull(lanes.CreateLShr(lanes.CreateXor(first, last), found.block_bits));
  llvm::Value *divisor = lanes.base(instruction.getOperand(1));
  llvm::Value *room = lanes.CreateSub(divisor, lanes.CreateURem(first, divisor));
  return lanes.CreateAnd(lanes.CreateIsNotNeg(lanes.CreateOr({first, last, divisor})), lanes.CreateICmpULT(span, room));
}

llvm::Value *inherited_guard(gang &lanes, Instruction &instruction) {
  if (llvm::isa<llvm::SelectInst>(instruction))
    return lanes.CreateSelect(lanes.base(instruction.getOperand(0)), lanes.guard(instruction.getOperand(1)),
                              lanes.guard(instruction.getOperand(2)));
  llvm::Value *guard = lanes.getTrue();
  for (const llvm::Value *operand : instruction.operands())
    guard = lanes.CreateAnd(guard, lanes.guard(operand));
  return llvm::isa<llvm::FreezeInst>(instruction) ? lanes.CreateFreeze(guard) : guard;
}

} // namespace

form strided_form(gang &lanes, Instruction &instruction, const derivation &found) {
  form made{.base = base_of(lanes, instruction, found)};
  if (!lanes.shapes_of.of(&instruction).is_exact()) {
    llvm::Value *inherited = inherited_guard(lanes, instruction);
    made.guard = lanes.CreateLogicalAnd(inherited, own_guard(lanes, instruction, found));
  }
  return made;
}

form observed_form(gang &lanes, llvm::Value *vector, std::int64_t stride) {
  llvm::Value *defined = lanes.CreateFreeze(vector);
  llvm::Value *first = lanes.CreateExtractElement(defined, std::uint64_t{0});
  llvm::Value *strays = lanes.CreateAnd(lanes.CreateICmpNE(defined, lanes.spread(first, stride)), lanes.mask);
  return {first, lanes.CreateNot(lanes.any(strays)), vector};
}

} // namespace sheath::codegen::cpu
